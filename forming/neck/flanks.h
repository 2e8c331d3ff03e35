#pragma once

#include "forming/neck/neck.h"

namespace neckline::forming {

/// What each node counts for in the mean over the flanks of `OnsetRule`; NaN where the end of the test has no
/// value. Only places that last to the end count, or one that drops out would look like a change of strain.
Image flank_weights(const Neck& neck, double thickness_mm, double pitch_mm);

/// The flank ratio through a test, at the reference resolution.
class FlankHistory {
 public:
  FlankHistory(const Fields& fields, const Neck& neck, double thickness_mm);

  /// While the core's major strain grows from `from` to `to`, cut to the recording. NaN if the flanks are not in
  /// view.
  [[nodiscard]] double ratio(double from, double to) const;
  /// The last major strain within `reach` of `guess` at which the ratio, over `half_span` either way, falls below
  /// the rule's. An end of that range if it does not do so inside; NaN if the flanks are not in view.
  [[nodiscard]] double onset_near(double guess, double reach, double half_span) const;
  /// Whether the flanks have clearly outrun the core at some time in that range, as when a moving band passes them.
  [[nodiscard]] bool outran_core(double from, double to) const;
  /// How far these ratios can be trusted: 1 up to the reference spacing, falling to 0 as the blur of a coarser one
  /// carries the core's rate out to the flanks.
  [[nodiscard]] double trust() const { return trust_; }

 private:
  std::vector<double> clock_, core_, flanks_;
  double trust_;
};

}  // namespace neckline::forming
