#include "forming/methods/frames.h"

#include <cstring>

#include "forming/field/filling.h"

namespace neckline::forming {
namespace {

constexpr std::size_t kChannels = std::tuple_size_v<Channels>;

}  // namespace

nn::Frame frame_of(Channels channels) {
  const std::size_t pixels = channels.front().values.size();
  extend_outward(channels);
  nn::Frame frame(pixels * kChannels);
  for (std::size_t channel = 0; channel < kChannels; ++channel) {
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      const float value = channels[channel].values[pixel];
      frame[pixel * kChannels + channel] = std::isfinite(value) ? value : 0;
    }
  }
  return frame;
}

nn::Frame mirrored(const nn::Frame& frame, int side, const nn::Pose& pose) {
  const int along = pose.mirror_x ? -1 : 1, down = pose.mirror_y ? -side : side;
  const int corner = (pose.mirror_x ? side - 1 : 0) + (pose.mirror_y ? side * (side - 1) : 0);
  const int per_column = pose.transpose ? down : along, per_row = pose.transpose ? along : down;
  nn::Frame result(frame.size());
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      std::memcpy(&result[(row * side + column) * kChannels],
                  &frame[(corner + row * per_row + column * per_column) * kChannels], kChannels * sizeof(float));
  }
  return result;
}

Image channel_of(const nn::Frame& frame, int channel) {
  const auto side = static_cast<int>(std::lround(std::sqrt(static_cast<double>(frame.size()) / kChannels)));
  Image image(side, side);
  for (std::size_t pixel = 0; pixel < image.values.size(); ++pixel)
    image.values[pixel] = frame[pixel * kChannels + channel];
  return image;
}

std::vector<std::uint8_t> mask_of(const nn::Frame& frame, const Region& pixels) {
  std::vector<std::uint8_t> mask(frame.size() / kChannels);
  for (const int pixel : pixels) mask[pixel] = 1;
  return mask;
}

Image probability_image(const std::vector<float>& probability, const Image& like) {
  Image image = like;
  for (int pixel = 0; pixel < image.size(); ++pixel)
    image[pixel] = std::isnan(like[pixel]) ? 0 : probability[pixel];
  return image;
}

}  // namespace neckline::forming
