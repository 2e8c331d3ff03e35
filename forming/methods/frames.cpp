#include "forming/methods/frames.h"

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
