#pragma once

#include <array>
#include <memory>
#include <vector>

#include "io/stretch.h"

namespace neckline::io {

using Vector = std::array<double, 3>;

inline bool is_lost(const Vector& place) { return !std::isfinite(place[0] + place[1] + place[2]); }
inline double distance(const Vector& a, const Vector& b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]));
}

/// Points scattered over a sheet, and local quadratic fits to the values at them.
class Scatter {
 public:
  /// Places that are lost take no part, but keep their numbers.
  explicit Scatter(const std::vector<Vector>& places);
  ~Scatter();
  Scatter(const Scatter&) = delete;
  Scatter& operator=(const Scatter&) = delete;

  /// The usual distance to the fourth neighbour. NaN if there are too few points.
  [[nodiscard]] double spacing() const;
  /// Root mean square distance from the best plane.
  [[nodiscard]] double unevenness() const;

  struct Near {
    int point;
    double distance;
  };
  /// Nearest first.
  [[nodiscard]] std::vector<Near> nearest(const Vector& place, std::size_t most) const;

  /// One point's share in the value at a place, and in its slopes along the plane's axes.
  struct Tap {
    int point;
    double value, slope_x, slope_y;
  };
  /// Empty where the points do not surround the place.
  [[nodiscard]] std::vector<Tap> fit(const Vector& place) const;

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

/// The Gram matrix of the surface that `places` form around a fit.
Gram gram_of(const std::vector<Scatter::Tap>& taps, const std::vector<Vector>& places);

}  // namespace neckline::io
