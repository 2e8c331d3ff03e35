#pragma once

#include "io/part/part_source.h"
#include "io/stretch.h"

namespace neckline::io {

/// xx, yy, zz, xy, yz and zx, with tensor shear.
using Tensor = std::array<double, 6>;

/// Two axes in the plane of an element.
class ElementAxes {
 public:
  ElementAxes(const std::vector<Point>& nodes, const Corners& corners) {
    const auto diagonal = [&](int from, int to) {
      const Point &a = nodes[corners[from]], &b = nodes[corners[to]];
      return Axis{double{b[0]} - a[0], double{b[1]} - a[1], double{b[2]} - a[2]};
    };
    const Axis other = diagonal(1, 3);
    u_ = unit(diagonal(0, 2));
    const double along = other[0] * u_[0] + other[1] * u_[1] + other[2] * u_[2];
    v_ = unit({other[0] - along * u_[0], other[1] - along * u_[1], other[2] - along * u_[2]});
  }

  /// The part of a tensor in global axes that lies in the plane. NaN if the element has no area.
  [[nodiscard]] Layer in_plane(const Tensor& e, float place) const {
    const auto between = [&](const Axis& a, const Axis& b) {
      return static_cast<float>(e[0] * a[0] * b[0] + e[1] * a[1] * b[1] + e[2] * a[2] * b[2] +
                                e[3] * (a[0] * b[1] + a[1] * b[0]) + e[4] * (a[1] * b[2] + a[2] * b[1]) +
                                e[5] * (a[2] * b[0] + a[0] * b[2]));
    };
    return {place, between(u_, u_), between(v_, v_), between(u_, v_)};
  }

 private:
  using Axis = std::array<double, 3>;

  static Axis unit(const Axis& a) {
    const double length = std::sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]),
                 factor = length > 0 ? 1 / length : NAN;
    return {a[0] * factor, a[1] * factor, a[2] * factor};
  }

  Axis u_{}, v_{};
};

inline Principal principal_of(const Layer& layer) {
  const double xx = layer.xx, yy = layer.yy, xy = layer.xy;
  const double mean = (xx + yy) / 2, radius = std::sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
  return {mean + radius, mean - radius};
}

}  // namespace neckline::io
