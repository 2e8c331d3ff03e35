#pragma once

// From a measured curve to the one that a forming simulation is given.

#include "forming/flc/notices.h"
#include "forming/flc/scatter.h"

namespace neckline::forming {

struct DesignOptions {
  /// This is subtracted from the true major strain.
  double margin = 0;
  /// The lower curve instead of the means.
  std::optional<ToleranceBound> lower;
  bool smooth = false;
  /// True minor strains to continue the curve to.
  std::optional<double> extend_left, extend_right;
};

struct DesignCurve {
  /// Its end segments are safe to extrapolate.
  Curve points;
  /// What was done to the measured curve.
  std::vector<std::string> treatments;
};

/// What keeps `design_curve` from using that curve, in whole sentences.
std::vector<std::string> what_is_lacking(const Curve& curve, const DesignOptions& options);

/// Across `gaps`, which the user has accepted, the curve is kept low. Throws `UsageError` for invalid options.
DesignCurve design_curve(Curve measured, const Notices& gaps, const DesignOptions& options);

/// An estimate of the flat-sheet curve that needs no strain paths. A flat sheet is weakest at plane strain, so
/// `curve` is moved to the left by as much as the minimum of `measured` lies to the right of that, up to a limit.
Curve moved_to_plane_strain(Curve curve, const Curve& measured);

/// What a curve of two points or more allows: its first segment is extrapolated, and its right end is constant.
double allowed_at(const Curve& curve, double minor);

/// The lowest of the curves at each minor strain. Each has two points or more, and is read as `allowed_at` does.
/// Left of its first point, each rises only as fast as the flattest of them. So one more curve never raises it.
Curve lower_envelope(const std::vector<Curve>& curves);

}  // namespace neckline::forming
