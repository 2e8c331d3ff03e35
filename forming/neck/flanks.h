#pragma once

#include "forming/neck/neck.h"
#include "forming/neck/rule.h"

namespace neckline::forming {

/// Rates are slopes over this much of the core's major strain either way. Over a shorter span, noise, a moving band
/// or a solver's vibration would decide the onset.
inline constexpr double kRatioHalfSpan = 0.015;

/// At how many evenly spaced moments to take a slope over a span of the `monotone_major`. More stages give more
/// moments, so that a faster camera averages more of its noise away.
int moments_within(const std::vector<double>& monotone_major, double from, double to, int least);

/// The places of the flank on one `side`, -1 or 1, directly beside the core's nodes.
std::vector<Spot> flank_spots(const Neck& neck, const OnsetRule& rule, double pitch_mm, int side);

/// Where the last unbroken run under the rule's ratio lies, in major strain of the core.
struct Crossing {
  /// Where it begins. NaN if the test ends above that ratio.
  double onset = NAN;
  /// Where in that run the flanks first stop thinning. NaN if they never do.
  double rest = NAN;
  double final_ratio = NAN;
};

/// The flanks' thinning against the core's through a test, at the reference resolution. Progress is measured by
/// `monotone_major`, which needs neither time nor punch travel, and does not grow in a pause.
class FlankHistory {
 public:
  FlankHistory() = default;
  FlankHistory(const Fields& fields, const Neck& neck, const OnsetRule& rule);

  /// The core's major strain at each stage, made never to fall.
  [[nodiscard]] const std::vector<double>& monotone_major() const { return monotone_major_; }
  /// How many of the two flanks are measured to the end, for the most part.
  [[nodiscard]] int sides_in_view() const { return sides_in_view_; }

  /// The flanks' rate as a share of the core's, between `from` and `to` in `monotone_major` (cut to the recording).
  /// Near 1 while the sheet strains evenly, near 0 in a local neck. NaN if the core does not thin, or no flank is
  /// in view.
  [[nodiscard]] double ratio(double from, double to) const;
  /// With rates over `half_span` either way.
  [[nodiscard]] Crossing crossing(double half_span = kRatioHalfSpan) const;
  /// The largest step of `monotone_major` between two stages that both show core and flanks. Only steps that touch
  /// this range count.
  [[nodiscard]] double widest_gap(double from, double to) const;
  /// Whether the flanks thinned clearly faster than the core in that range, as when a moving band passes them.
  [[nodiscard]] bool outran_core(double from, double to) const;

 private:
  std::vector<double> monotone_major_, core_, flanks_;
  /// `monotone_major` at the stages in which little of the core and the flanks had to be filled in.
  std::vector<double> sightings_;
  double onset_ratio_ = NAN;
  int sides_in_view_ = 0;
};

}  // namespace neckline::forming
