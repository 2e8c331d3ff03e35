#pragma once

// A card is the lower envelope of curves. So their order cannot matter, and one more curve never raises it.

#include "forming/flc/curve.h"

namespace neckline::forming {

/// A solver needs minor strains that still rise after they are rounded for printing.
inline constexpr double kLeastMinorStep = 2e-5;

/// A limit that a card must not exceed. Right of its points it is constant.
struct NamedCurve {
  /// Why the card holds it, as the card says it. Empty for the measured curve.
  std::string name;
  /// By ascending minor strain.
  Curve points;
  /// By how much it rises for each unit of minor strain left of its points.
  double left_slope = 0;
};
using NamedCurves = std::vector<NamedCurve>;

/// By how much the first segment of two points or more rises towards the left.
double left_slope_of(const Curve& curve);

/// What a curve of two points or more allows: its first segment is extrapolated, and its right end is constant.
double allowed_at(const Curve& curve, double minor);

/// The lowest of the curves at each minor strain. Left of its points, each rises only as fast as the flattest of
/// them. Both end segments of the envelope are safe for a solver to extrapolate.
Curve lower_envelope(const NamedCurves& curves);

/// Leaves out the inner points at which the curve runs straight on, to within that major strain.
Curve corners_of(const Curve& curve, double tolerance);

/// Where two points are too close to distinguish, keeps the lower one.
Curve without_twins(const Curve& points);

}  // namespace neckline::forming
