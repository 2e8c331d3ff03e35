#pragma once

#include <cmath>
#include <vector>

namespace neckline::forming {

/// A place on an image, in pixels.
struct Spot {
  double x = 0, y = 0;
};

/// Pixels, as indices into an image's values.
using Region = std::vector<int>;

/// One value per node of a grid, row by row. NaN marks a node without one.
struct Image {
  int width = 0, height = 0;
  std::vector<float> values;

  Image() = default;
  Image(int columns, int rows, float value = NAN)
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, value) {}

  [[nodiscard]] int size() const { return width * height; }
  float& operator[](int pixel) { return values[pixel]; }
  float operator[](int pixel) const { return values[pixel]; }
  [[nodiscard]] bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  /// NaN outside the image.
  [[nodiscard]] float at(int x, int y) const { return contains(x, y) ? values[y * width + x] : NAN; }
  [[nodiscard]] Spot spot(int pixel) const {
    const int row = pixel / width;
    return {static_cast<double>(pixel % width), static_cast<double>(row)};
  }

  /// Calls `visit(other)` for the up to eight pixels that touch `pixel`.
  template <class Visit>
  void for_neighbours(int pixel, const Visit& visit) const {
    const int x = pixel % width;
    const int y = pixel / width;
    for (int row = y - 1; row <= y + 1; ++row) {
      for (int column = x - 1; column <= x + 1; ++column) {
        if (contains(column, row) && (column != x || row != y)) visit(row * width + column);
      }
    }
  }
};

/// `sum += weight * term`.
void add_scaled(Image& sum, const Image& term, double weight);
Image operator-(Image a, const Image& b);

/// 0 where `image` has a value, and NaN elsewhere.
Image zero_where_measured(Image image);

/// Bilinear. NaN where missing pixels carry more than half of the weight.
float sample(const Image& image, Spot spot);

/// Many spots, laid out like the pixels of an image.
class Spots {
 public:
  /// `spot_of(column, row)` gives each.
  template <class SpotOf>
  Spots(int width, int height, const SpotOf& spot_of)
      : width_(width), height_(height), x_(static_cast<std::size_t>(width) * height), y_(x_.size()) {
    for (int row = 0; row < height; ++row) {
      for (int column = 0; column < width; ++column) {
        const Spot spot = spot_of(column, row);
        x_[row * width + column] = spot.x;
        y_[row * width + column] = spot.y;
      }
    }
  }
  /// At every `step` pixels from `first`.
  Spots(int width, int height, Spot first, double step);

  /// `sample` at each of them.
  [[nodiscard]] Image sample(const Image& image) const;

 private:
  int width_, height_;
  std::vector<double> x_, y_;
};

/// The median of each 3 x 3 patch, which removes single outliers and keeps a band two pixels wide.
Image median_filter(const Image& image);
/// The same, but without the pixels that touch a missing one or the border. Those take most of the time.
Image inner_medians(const Image& image);
/// Gaussian blur over the pixels that have a value.
Image blur(const Image& image, double sigma_px);
/// The same with another width down the columns than along the rows.
Image blur(const Image& image, double sigma_x_px, double sigma_y_px);
/// Drops pixels that touch a missing one or the border.
Image without_rim(const Image& image);
/// Applies the median, the blur and `without_rim`, so that the highest pixel is not an outlier or on an edge.
Image despeckled(const Image& image, double sigma_px = 0.7);

}  // namespace neckline::forming
