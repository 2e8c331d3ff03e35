#include "forming/field/image.h"

#include <algorithm>
#include <array>

#include "forming/field/sampling_kernel.h"

namespace neckline::forming {
namespace {

/// Sets each pixel whose 3 x 3 patch is complete to `of(top_left)`, and the others to NaN. It has no branches, so
/// that the compiler can vectorise it.
template <class Of>
Image for_whole_patches(const Image& image, const Of& of) {
  Image result(image.width, image.height);
  const int width = image.width;
  for (int row = 1; row + 1 < image.height; ++row) {
    const float* __restrict patch = &image.values[(row - 1) * width];
    float* __restrict out = &result.values[row * width];
    for (int x = 0; x + 2 < width; ++x) {
      const auto column = [&](int at) { return patch[at] + patch[at + width] + patch[at + 2 * width]; };
      // Zero, or NaN if a value is missing.
      const float missing = 0 * (column(x) + column(x + 1) + column(x + 2));
      out[x + 1] = of(patch + x) + missing;
    }
  }
  return result;
}

float middle(float a, float b, float c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }

Image blur_along(const Image& image, const std::vector<float>& weights, int step_x, int step_y) {
  const int reach = static_cast<int>(weights.size()) - 1, width = image.width;
  Image blurred(width, image.height, 0);
  std::vector<float> totals(width);
  // This works on whole rows without branches, so that the compiler can vectorise it.
  for (int y = 0; y < image.height; ++y) {
    float* __restrict sum = &blurred.values[y * width];
    float* __restrict total = totals.data();
    std::ranges::fill(totals, 0);
    for (int offset = -reach; offset <= reach; ++offset) {
      const int row = y + offset * step_y, shift = offset * step_x;
      if (row < 0 || row >= image.height) continue;
      const float* __restrict from = &image.values[row * width];
      const float weight = weights[std::abs(offset)];
      for (int x = std::max(0, -shift), end = std::min(width, width - shift); x < end; ++x) {
        const float value = from[x + shift];
        const bool there = !std::isnan(value);
        sum[x] += weight * (there ? value : 0);
        total[x] += there ? weight : 0;
      }
    }
    // Adds zero, or NaN where the pixel itself is missing.
    for (int x = 0; x < width; ++x) sum[x] = sum[x] / total[x] + 0 * image[y * width + x];
  }
  return blurred;
}

}  // namespace

void add_scaled(Image& sum, const Image& term, double weight) {
  const auto factor = static_cast<float>(weight);
  for (int pixel = 0; pixel < sum.size(); ++pixel) sum[pixel] += factor * term[pixel];
}

Image operator-(Image a, const Image& b) {
  add_scaled(a, b, -1);
  return a;
}

Image zero_where_measured(Image image) {
  for (float& value : image.values) value = std::isnan(value) ? value : 0;
  return image;
}

float sample(const Image& image, Spot spot) {
  if (!(spot.x > -1 && spot.y > -1 && spot.x < image.width && spot.y < image.height)) return NAN;
  const int x = spot.x < 0 ? -1 : static_cast<int>(spot.x), y = spot.y < 0 ? -1 : static_cast<int>(spot.y);
  double sum = 0, total = 0;
  for (int row = y; row <= y + 1; ++row) {
    for (int column = x; column <= x + 1; ++column) {
      const float value = image.at(column, row);
      if (std::isnan(value)) continue;
      const double weight = (1 - std::abs(spot.x - column)) * (1 - std::abs(spot.y - row));
      sum += weight * value;
      total += weight;
    }
  }
  return total >= 0.5 ? static_cast<float>(sum / total) : NAN;
}

Spots::Spots(int width, int height, Spot first, double step)
    : Spots(width, height,
            [=](int column, int row) { return Spot{first.x + step * column, first.y + step * row}; }) {}

Image Spots::sample(const Image& image) const {
  static SamplingKernel* const kernel = sampling_kernel(best_instruction_set());
  Image result(width_, height_);
  kernel(image, x_, y_, result.values);
  return result;
}

/// The median of nine is the median of the columns' highest minimum, middle median and lowest maximum.
Image inner_medians(const Image& image) {
  return for_whole_patches(image, [width = image.width](const float* patch) {
    const auto sorted = [&](int at) {
      const float a = patch[at], b = patch[at + width], c = patch[at + 2 * width];
      return std::array{std::min(std::min(a, b), c), middle(a, b, c), std::max(std::max(a, b), c)};
    };
    const std::array<float, 3> left = sorted(0), centre = sorted(1), right = sorted(2);
    return middle(std::max(std::max(left[0], centre[0]), right[0]), middle(left[1], centre[1], right[1]),
                  std::min(std::min(left[2], centre[2]), right[2]));
  });
}

Image median_filter(const Image& image) {
  Image filtered = inner_medians(image);
  for (int pixel = 0; pixel < image.size(); ++pixel) {
    if (std::isnan(image[pixel]) || !std::isnan(filtered[pixel])) continue;
    std::array<float, 9> patch{image[pixel]};
    std::size_t count = 1;
    image.for_neighbours(pixel, [&](int other) {
      if (!std::isnan(image[other])) patch[count++] = image[other];
    });
    std::nth_element(patch.begin(), patch.begin() + count / 2, patch.begin() + count);
    filtered[pixel] = patch[count / 2];
  }
  return filtered;
}

Image blur(const Image& image, double sigma_px) { return blur(image, sigma_px, sigma_px); }

Image blur(const Image& image, double sigma_x_px, double sigma_y_px) {
  const auto gaussian = [](double sigma) {
    std::vector<float> weights{1};
    for (int offset = 1; offset <= 3 * sigma; ++offset)
      weights.push_back(static_cast<float>(std::exp(-0.5 * offset * offset / (sigma * sigma))));
    return weights;
  };
  return blur_along(blur_along(image, gaussian(sigma_x_px), 1, 0), gaussian(sigma_y_px), 0, 1);
}

Image without_rim(const Image& image) {
  return for_whole_patches(image, [width = image.width](const float* patch) { return patch[width + 1]; });
}

Image despeckled(const Image& image, double sigma_px) { return without_rim(blur(median_filter(image), sigma_px)); }

}  // namespace neckline::forming
