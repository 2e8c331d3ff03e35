#pragma once

#include "forming/flc/curve.h"

namespace neckline::forming {

/// The methods whose major limit differs from the default's by more than the sum of the two uncertainties, or
/// that differ from it on whether there is a neck.
std::vector<std::string> disagreeing_methods(const SpecimenResult& result);

/// Whether it counts for the curve of `iso` with a section that a person should look at.
bool has_doubtful_sections(const SpecimenResult& result);

/// What a reader of the campaign's curve must know: its gaps, and main methods that disagree.
std::vector<std::string> campaign_notices(const std::vector<SpecimenResult>& results);

/// The default curve's plane-strain limit beside Keeler and Brazier's, if `steel_n` and the thickness were given.
struct SteelCheck {
  double thickness_mm, n;
  /// The second is NaN if the curve does not reach plane strain.
  double expected, found;
};
std::optional<SteelCheck> steel_check(const std::vector<SpecimenResult>& results);

}  // namespace neckline::forming
