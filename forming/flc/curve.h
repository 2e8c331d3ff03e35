#pragma once

#include <string>
#include <vector>

#include "forming/flc/evaluation.h"

namespace neckline::forming {

/// The mean limit of one geometry.
struct CurvePoint {
  std::string geometry;
  double major = 0, minor = 0;
  /// Standard deviation between the specimens, and half the width of the mean's 95 % confidence interval. NaN for a
  /// single one.
  double major_deviation = NAN, confidence = NAN;
  /// Root mean square of the specimens' own.
  double uncertainty = NAN;
  int specimens = 0;
};

/// By ascending minor strain.
using Curve = std::vector<CurvePoint>;

/// From the valid specimens that `method` found necked. `reading` picks one of its `other_limits` instead of its
/// own.
Curve limit_curve(const std::vector<SpecimenResult>& results, const std::string& method,
                  const std::string& reading = {});

/// The last strain of a specimen that cracked although the default method found no neck. It is no necking limit.
std::optional<Limit> fracture_limit(const SpecimenResult& result);
Curve fracture_points(const std::vector<SpecimenResult>& results);

/// On the straight lines between the points. NaN beyond them.
double major_at(const Curve& curve, double minor);

/// Keeler and Brazier's estimate for a steel, in true strain: constant thinning on the left, and on the right 0.6
/// of the engineering minor strain added to the plane-strain limit.
double keeler_brazier(double thickness_mm, double n, double minor = 0);

}  // namespace neckline::forming
