#pragma once

// From a measured curve to the one that a forming simulation is given.

#include "forming/flc/scatter.h"

namespace neckline::forming {

struct DesignOptions {
  /// Taken off the true major strain.
  double margin = 0;
  /// The lower curve instead of the means.
  std::optional<Assurance> lower;
  bool smooth = false;
  /// "include" or "omit". A curve with a geometry that cracked without a neck is refused without it.
  std::optional<std::string> fractures;
  /// Without it, a curve is refused if a tested geometry has no limit, or no point lies near the minimum.
  bool accept_gaps = false;
  /// True minor strains to continue the curve to.
  std::optional<double> extend_left, extend_right;
};

struct DesignCurve {
  /// Its end segments are safe to extrapolate.
  Curve points;
  /// What was done to the measured curve, and what it lacks.
  std::vector<std::string> treatments, cautions;
};

/// `limits` and `fractures` are those of one method. Throws `UsageError` for options that make no sense, and
/// `Error` where the user has to decide.
DesignCurve design_curve(Curve limits, const Curve& fractures, const std::vector<std::string>& tested,
                         const DesignOptions& options);

}  // namespace neckline::forming
