#pragma once

// What a part is checked against.

#include "forming/flc/curve.h"

namespace neckline::forming {

struct CheckLimits {
  /// As `set_curve` leaves it: over every minor strain that a sheet can have.
  Curve curve;
  /// The range of minor strain in which the curve was measured, and the thickness of its sheet or NaN.
  double measured_from = -HUGE_VAL, measured_to = HUGE_VAL, thickness_mm = NAN;
  /// In true major strain: a point that is closer to the curve is marginal. A fifth of the curve's minimum unless
  /// given.
  std::optional<double> margin;
  /// In % of the initial thickness: a point that thins more is over.
  std::optional<double> most_thinning;
  /// The sheet's normal anisotropy, which only places the zone that tends to wrinkle.
  double r_value = 1;

  /// Continues the ends of a design curve as a solver does. Sheet that does not thin cannot neck, so far to the
  /// left the limit follows a line of slight thinning.
  void set_curve(const Curve& design);
  /// Throws `UsageError` for limits that make no sense.
  void check() const;

  [[nodiscard]] double marginal_below() const;
  /// The curve between two minor strains, and at least over its measured range.
  [[nodiscard]] Curve curve_between(double from, double to) const;
};

}  // namespace neckline::forming
