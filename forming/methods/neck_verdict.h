#pragma once

// Whether there is a neck to date, without any model. Three clusters, or two lines, can be fitted to any test, so
// every method asks here.

#include "forming/methods/onset.h"

namespace neckline::forming {

inline constexpr const char* kFlanksOutOfView = "the measured field does not reach the sheet beside the neck";
inline constexpr const char* kFromTheStart =
    "the thinning is drawn together from the first stages on, as at a notch";

/// By the onset's rule. Empty if there is one. `lead_mm` is from the onset to the crack, or NaN.
std::string why_no_neck(const Neck& neck, const Crossing& crossing, TestEnd end, double lead_mm);

/// That there is none needs proof that one would have been seen. This says what is lacking, with the remedy.
std::string why_neck_may_hide(const Specimen& specimen, const Crossing& crossing);

/// Why the rule's onset, if it lies at that reading of the clock, cannot be measured; with the remedy.
std::string why_onset_is_unseen(const Specimen& specimen, double onset);

/// The answer if there is no neck, or none is seen.
std::optional<Onset> refuse_without_neck(const Specimen& specimen, double half_span = kRatioHalfSpan);

}  // namespace neckline::forming
