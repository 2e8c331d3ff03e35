#pragma once

#include "forming/flc/curve.h"

namespace neckline::forming {

/// The field's usual shape over the curve's range: a line falls to the minimum, and from there a branch rises and
/// levels off. It is the least-squares fit among those that lie nowhere above the straight lines between the
/// points by more than their uncertainty. Under three points come back as they are.
Curve smooth_curve(const Curve& curve);

}  // namespace neckline::forming
