#pragma once

// Finds where a curve may be too high. Only the curve and the strain paths decide that, never the names.
//
// A sheet is weakest on a path that runs in plane strain, or a little to the right of it. A punch first stretches
// the sheet both ways, so the direction of a path's straight part says more than its end point.

#include "forming/flc/notices.h"

namespace neckline::forming {

/// The strain ratio of the weakest path, for the tool that this point was measured on.
double weakest_ratio(const CurvePoint& point);

/// `uncounted` are single specimens that count for no mean, with their names as geometries.
Notices gaps_in(const Curve& curve, const Curve& uncounted);

/// `left` and `right` are neighbouring points of a curve.
bool has_gap_between(const Notices& notices, const CurvePoint& left, const CurvePoint& right);

}  // namespace neckline::forming
