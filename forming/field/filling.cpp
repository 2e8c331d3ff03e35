#include "forming/field/filling.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <utility>

namespace neckline::forming {
namespace {

constexpr int kMostLayers = 3;

/// Images that lack the same pixels, padded with missing pixels so that every pixel has eight neighbours. A pixel
/// holds their values and a 1, or else zeros. So adding up neighbours gives both the sums and their count.
class Layers {
 public:
  explicit Layers(std::span<Image> images)
      : images_(images),
        row_(images[0].width + 2),
        pixels_(static_cast<std::size_t>(row_) * (images[0].height + 2), Pixel::Zero()) {
    for (int y = 0, pixel = 0; y < images[0].height; ++y) {
      for (int x = 0, place = (y + 1) * row_ + 1; x < images[0].width; ++x, ++pixel, ++place) {
        if (std::isnan(images[0][pixel])) {
          missing_.push_back(place);
          continue;
        }
        for (int layer = 0; layer < std::ssize(images); ++layer) pixels_[place][layer] = images[layer][pixel];
        pixels_[place][kMostLayers] = 1;
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return pixels_.size(); }
  /// The pixels that had no value at first.
  [[nodiscard]] const Region& missing() const { return missing_; }
  [[nodiscard]] std::array<int, 8> steps() const {
    return {-row_ - 1, -row_, -row_ + 1, -1, 1, row_ - 1, row_, row_ + 1};
  }
  [[nodiscard]] int neighbours_of(int place) const { return static_cast<int>(sum_around(place)[kMostLayers]); }

  /// All are computed before any is stored, so that no direction is favoured. Each must have a neighbour.
  void fill(const Region& places) {
    means_.clear();
    for (const int place : places) {
      const Pixel sum = sum_around(place);
      means_.emplace_back(sum / sum[kMostLayers]);
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      pixels_[places[i]] = means_[i];
      const int pixel = places[i] - row_ + 1 - 2 * (places[i] / row_);
      for (int layer = 0; layer < std::ssize(images_); ++layer) images_[layer][pixel] = means_[i][layer];
    }
  }

 private:
  using Pixel = Eigen::Array<float, kMostLayers + 1, 1>;

  [[nodiscard]] Pixel sum_around(int place) const {
    Pixel sum = Pixel::Zero();
    for (const int step : steps()) sum += pixels_[place + step];
    return sum;
  }

  std::span<Image> images_;
  int row_;
  std::vector<Pixel> pixels_, means_;
  Region missing_;
};

bool lacks_any(const Image& image) {
  return std::ranges::any_of(image.values, [](float value) { return std::isnan(value); });
}

/// Counts the pixels that only one image lacks. Counting can be vectorised, and searching cannot.
int pixels_lacked_by_one(const Image& a, const Image& b) {
  int count = 0;
  for (int pixel = 0; pixel < a.size(); ++pixel) count += std::isnan(a[pixel]) != std::isnan(b[pixel]) ? 1 : 0;
  return count;
}

void extend_ring_by_ring(Layers layers) {
  const std::array steps = layers.steps();
  std::vector<int> waiting(layers.size());
  Region ring;
  for (const int place : layers.missing()) {
    if (layers.neighbours_of(place) == 0) {
      waiting[place] = 1;
    } else {
      ring.push_back(place);
    }
  }
  for (Region next; !ring.empty(); ring.swap(next)) {
    layers.fill(ring);
    // Without branches, which would be mispredicted.
    next.resize(steps.size() * ring.size());
    std::size_t count = 0;
    for (const int place : ring) {
      for (const int step : steps) {
        next[count] = place + step;
        count += std::exchange(waiting[place + step], 0);
      }
    }
    next.resize(count);
  }
}

}  // namespace

void fill_from_neighbours(Image& image, int least_neighbours) {
  if (!lacks_any(image)) return;
  Layers layers({&image, 1});
  Region places = layers.missing();
  std::erase_if(places, [&](int place) { return layers.neighbours_of(place) < least_neighbours; });
  layers.fill(places);
}

void extend_outward(std::span<Image> images) {
  while (!images.empty()) {
    const Image& first = images.front();
    std::size_t alike = 1;
    while (alike < std::min<std::size_t>(images.size(), kMostLayers) &&
           pixels_lacked_by_one(first, images[alike]) == 0)
      ++alike;
    if (lacks_any(first)) extend_ring_by_ring(Layers(images.first(alike)));
    images = images.subspan(alike);
  }
}

}  // namespace neckline::forming
