#pragma once

// The default for a history. One point has no flanks, so the rule of the onset cannot be applied. This method reads
// signs of it from the point's own rate and path, and is set to lie below it. Its constants were chosen on
// simulated necks, and on the measured Surfalex histories.

#include "forming/methods/onset.h"

namespace neckline::forming {

/// It takes for granted that `path` is that of a neck. `window_scale` stretches its lengths of punch travel.
Onset rate_rise(const Timeline& timeline, const StrainPath& path, double window_scale = 1);

}  // namespace neckline::forming
