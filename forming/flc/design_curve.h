#pragma once

// From a measured curve to the curves whose lower envelope a forming simulation is given.
//
// More doubt never raises the envelope. A gap, or a further campaign, only adds curves. The scatter and the margin
// only lower points whose places the means have fixed.

#include "forming/flc/envelope.h"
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

/// Where a curve comes from.
enum class Origin : std::uint8_t {
  tests,
  /// Somebody else's finished curve. Only its ends are guarded.
  supplier,
  /// One of our own cards, whose ends are guarded already.
  card
};

/// How some treatments begin. A card that is read back is searched for them.
inline constexpr std::string_view kTestedRange = "The points of the tests lie at true minor strains from",
                                  kGivenRange = "The given points lie at true minor strains from",
                                  kLowerCurve = "Lower curve:";

struct DesignCurve {
  NamedCurves curves;
  /// What was done to the measured curve.
  std::vector<std::string> treatments;

  [[nodiscard]] Curve points() const { return lower_envelope(curves); }
};

/// What keeps `design_curve` from using that curve, in whole sentences. Throws `UsageError` for invalid options.
std::vector<std::string> what_is_lacking(const Curve& curve, const DesignOptions& options);

/// Across `gaps`, which the user has accepted, the curve is kept low. Throws `UsageError` if no strain is left.
DesignCurve design_curve(const Curve& measured, const Notices& gaps, const DesignOptions& options,
                         Origin origin = Origin::tests);

}  // namespace neckline::forming
