#pragma once

// Whether there is a neck, by the onset's rule and without any model. It uses strain alone.

#include "forming/methods/onset.h"

namespace neckline::forming {

inline constexpr const char* kFlanksOutOfView =
    "the measured field does not reach the sheet on both sides of the neck; measure a larger area";
inline constexpr const char* kFromTheStart =
    "the thinning is drawn together from the first stages on, as at a notch";

/// Where the two halves of the rule are met, in major strain of the core.
struct RuleReading {
  Crossing flanks;
  /// NaN if the neck is never that deep.
  double deep_from = NAN;

  [[nodiscard]] double onset() const { return std::fmin(flanks.onset, deep_from); }
};
RuleReading rule_reading(const Specimen& specimen, double half_span = kRatioHalfSpan);

/// Empty if there is one.
std::string why_no_neck(const Neck& neck, const RuleReading& rule, TestEnd end);

/// That there is none needs proof that one would have been seen. This says what is lacking, with the remedy.
std::string why_neck_may_hide(const Specimen& specimen, const RuleReading& rule);

/// What limits the detail that a recording shows, stored or live.
struct Resolution {
  /// The last is NaN where the recording has too little noise to tell.
  double thickness_mm, pitch_mm, smoothing_mm;

  /// In units that make it comparable between sheets.
  [[nodiscard]] double scaled_smoothing_mm() const { return smoothing_mm / flank_scale(thickness_mm); }
};
Resolution resolution_of(const Specimen& specimen);

/// Why the rule's onset, if it lies at that reading of the clock, cannot be measured; with the remedy.
std::string why_onset_is_unseen(const FlankHistory& flanks, const Resolution& resolution, double onset);

/// Settles on the earlier of the two halves of the rule. `by_flanks` is the method's own reading of the first.
void settle_by_rule(Onset& onset, const Specimen& specimen, double by_flanks);

/// The answer if there is no neck, or none is seen.
std::optional<Onset> refuse_without_neck(const Specimen& specimen, double half_span = kRatioHalfSpan);

}  // namespace neckline::forming
