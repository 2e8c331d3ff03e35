#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// Merklein, Kuppert and Geiger (2010): the second derivative of the neck's major strain is regressed on time over
/// a growing range, and onset is where the correlation coefficient peaks. It takes for granted that there is a
/// neck.
Onset correlation(const Timeline& timeline, const StrainPath& path, double window_mm = kWindowMm);

}  // namespace neckline::forming
