#pragma once

// What every output says about a curve, in the same words.

#include "apps/report/language.h"
#include "forming/flc/comparison.h"

namespace neckline::report {

/// Whole sentences.
std::string words_of(const forming::Notice& notice, const Language& say = {});
/// The verdict, and all that kept the batch from being accepted.
std::string words_of(const forming::Comparison& comparison, const Language& say = {});
/// Empty if the set has no lower curve.
std::string lower_curve_words(const forming::CurveSet& set, const forming::ToleranceBound& bound,
                              const Language& say = {});
/// What the flat-sheet curve is, and what it is not.
const char* flat_sheet_words(const Language& say = {});
/// What a limit by that method means.
std::string meaning_of(const std::string& method, const Language& say = {});

}  // namespace neckline::report
