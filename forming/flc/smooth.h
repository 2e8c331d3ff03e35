#pragma once

#include "forming/flc/curve.h"

namespace neckline::forming {

/// Fits the usual shape of an FLC: a line falls to the minimum, and from there a branch rises and levels off. It is
/// a least-squares fit that never exceeds the straight lines between the points by more than their uncertainty. A
/// curve with fewer than three points is returned unchanged.
Curve smooth_curve(const Curve& curve);

}  // namespace neckline::forming
