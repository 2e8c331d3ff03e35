#include "forming/methods/paper/pixel_neck.h"

#include <algorithm>

#include "forming/field/region.h"

namespace neckline::forming {
namespace {

constexpr float kOnsetLevel = 0.15F;
constexpr float kAreaLevel = 0.5F;
/// Fewer are single pixels, not an area.
constexpr std::size_t kLeastPixels = 4;

/// Over a frame and its two neighbours.
Image mean_in_time(const std::vector<Image>& frames, int index) {
  const int first = std::max(index - 1, 0), last = std::min(index + 1, static_cast<int>(frames.size()) - 1);
  Image mean(frames[index].width, frames[index].height, 0);
  for (int frame = first; frame <= last; ++frame) add_scaled(mean, frames[frame], 1.0 / (last - first + 1));
  return mean;
}

}  // namespace

Image smoothed(const std::vector<Image>& frames, int index) {
  const Image in_time = mean_in_time(frames, index);
  Image mean = in_time;
  for (int pixel = 0; pixel < mean.size(); ++pixel) {
    in_time.for_neighbours(pixel, [&](int other) { mean[pixel] += in_time[other]; });
    mean[pixel] /= 9;
  }
  return mean;
}

PixelNeck trace_pixel_neck(const std::vector<Image>& probabilities, const Region& core) {
  const int frames = static_cast<int>(probabilities.size());
  PixelNeck neck{.pixels = std::vector<double>(frames), .peak = std::vector<double>(frames)};
  Region traced = core;
  for (int frame = frames - 1; frame >= 0; --frame) {
    const Image probability = smoothed(probabilities, frame);
    traced = part_overlapping(parts_above(probability, kOnsetLevel), traced);
    if (traced.size() < kLeastPixels) break;
    if (frame == frames - 1) {
      neck.area = part_overlapping(parts_above(probability, kAreaLevel), traced);
      if (neck.area.size() < kLeastPixels) neck.area = traced;
    }
    neck.first_frame = frame;
    neck.pixels[frame] = static_cast<double>(traced.size());
    // A mature neck is narrower than three pixels, so a mean across it would fall as the neck grows sharper.
    const Image own = mean_in_time(probabilities, frame);
    for (const int pixel : traced) neck.peak[frame] = std::max<double>(neck.peak[frame], own[pixel]);
  }
  return neck;
}

}  // namespace neckline::forming
