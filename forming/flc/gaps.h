#pragma once

// Where a curve may allow more than the sheet bears. Only the curve and the strain paths decide that, never names.
//
// A sheet is weakest on a path that runs in plane strain, or a little to the right of it. A punch first stretches
// the sheet both ways, so where a path ends says less than the direction of its straight part.

#include "forming/flc/notices.h"

namespace neckline::forming {

/// The ratio of that path, for the tool that this point was measured on.
double weakest_ratio(const CurvePoint& point);

/// `uncounted` are single specimens that count for no mean, with their names as geometries.
Notices gaps_in(const Curve& curve, const Curve& uncounted);

/// Between two neighbours of a curve.
bool has_gap_between(const Notices& notices, const CurvePoint& left, const CurvePoint& right);

}  // namespace neckline::forming
