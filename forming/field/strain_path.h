#pragma once

#include <vector>

#include "forming/field/fields.h"

namespace neckline::forming {

/// The straight part of a path begins at this share of the limit strain.
inline constexpr double kStraightPartFrom = 0.3;

/// Mean strains of fixed material points, one value a stage.
struct StrainPath {
  std::vector<double> major, minor;

  [[nodiscard]] double thinning(int stage) const { return major[stage] + minor[stage]; }
};

/// The line through a path from 30 to 70 % of its limit: after a punch has stretched the sheet both ways, and
/// before a neck turns the path towards plane strain.
struct StraightPart {
  /// Minor over major strain along the line. If the recording begins late, it is estimated from a later part.
  double ratio = NAN;
  /// The minor strain at which it meets zero major strain. NaN unless that whole part was recorded.
  double biaxial_start = NAN;
};
StraightPart straight_part(const StrainPath& path, double limit_major);

/// Interpolates each run of NaN linearly. At either end, the nearest value is repeated.
void bridge_gaps(std::vector<double>& values);

/// The weight of each node in the mean of bilinear samples at `spots`.
Image weights_at(const Image& like, const std::vector<Spot>& spots);

/// Up to `fields.last()`. A stage in which half of the region is lost is interpolated.
StrainPath strain_path(const Fields& fields, const Region& region);
StrainPath strain_path(const Fields& fields, const Image& weights);

}  // namespace neckline::forming
