#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace neckline::io {

/// The dot products of a surface's two tangent vectors.
struct Gram {
  double xx = 0, xy = 0, yy = 0;
};

struct Principal {
  double major = NAN, minor = NAN;
};

/// The roots of det(deformed - stretch² undeformed) = 0, the larger first. NaN if either surface is degenerate.
inline std::array<float, 2> squared_stretches(const Gram& deformed, const Gram& undeformed) {
  const Gram &c = deformed, &g = undeformed;
  const double area = g.xx * g.yy - g.xy * g.xy;
  const double half_sum = (c.xx * g.yy + c.yy * g.xx - 2 * c.xy * g.xy) / (2 * area);
  const double product = (c.xx * c.yy - c.xy * c.xy) / area;
  const double half_gap = std::sqrt(std::max(half_sum * half_sum - product, 0.0));
  if (!(half_sum > half_gap && half_sum < 1e30)) return {NAN, NAN};
  return {static_cast<float>(half_sum + half_gap), static_cast<float>(half_sum - half_gap)};
}

inline float true_strain(float squared_stretch) { return 0.5F * std::log(squared_stretch); }

inline Principal principal_strains(const Gram& deformed, const Gram& undeformed) {
  const auto [major, minor] = squared_stretches(deformed, undeformed);
  return {true_strain(major), true_strain(minor)};
}

}  // namespace neckline::io
