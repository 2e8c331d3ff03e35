#include "forming/methods/paper/pixel_neck.h"

#include <algorithm>

#include "forming/field/region.h"

namespace neckline::forming {
namespace {

constexpr float kOnsetLevel = 0.15F;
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

PixelTrace::PixelTrace(Region core, int frames)
    : neck_{.pixels = std::vector<double>(frames), .peak = std::vector<double>(frames)},
      traced_(std::move(core)),
      next_(frames - 1) {}

void PixelTrace::follow_back_to(int frame, const std::vector<Image>& probabilities) {
  for (; next_ >= frame; --next_) {
    const Image probability = smoothed(probabilities, next_);
    traced_ = part_overlapping(parts_above(probability, kOnsetLevel), traced_);
    if (traced_.size() < kLeastPixels) {
      next_ = -1;
      return;
    }
    neck_.first_frame = next_;
    neck_.pixels[next_] = static_cast<double>(traced_.size());
    // A mature neck is narrower than three pixels, so a mean across it would fall as the neck grows sharper.
    const Image own = mean_in_time(probabilities, next_);
    for (const int pixel : traced_) neck_.peak[next_] = std::max<double>(neck_.peak[next_], own[pixel]);
    if (neck_.area.empty()) {
      std::ranges::copy_if(traced_, std::back_inserter(neck_.area),
                           [&](int pixel) { return own[pixel] >= neck_.peak[next_] / 2; });
    }
  }
}

}  // namespace neckline::forming
