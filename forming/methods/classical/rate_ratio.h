#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// `OnsetRule` itself, on measured fields: rates are slopes over `half_span` of the core's major strain either way.
Onset rate_ratio(const Specimen& specimen, double half_span = kRatioHalfSpan);

}  // namespace neckline::forming
