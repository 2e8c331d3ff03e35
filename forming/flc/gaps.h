#pragma once

// Finds where a curve may be too high. Only the curve and the strain paths decide that, never the names.
//
// A sheet is weakest on a path that runs in plane strain, or a little to the right of it. A punch first stretches
// the sheet both ways, so the direction of a path's straight part says more than its end point.

#include "forming/flc/notices.h"

namespace neckline::forming {

/// In minor strain: more than the biaxial start of any simulated sheet. A minimum further right has another cause.
inline constexpr double kMostBiaxialStart = 0.08;

/// The strain ratio of the weakest path, for the tool that this point was measured on.
double weakest_ratio(const CurvePoint& point);

/// Minor over major strain along the point's path, or at the point itself if the path was not recorded.
double strain_ratio(const CurvePoint& point);
/// -1 left of where the minimum must be, 0 close enough to it, and 1 right of it.
int side_of_minimum(const CurvePoint& point);

/// `uncounted` are single specimens that count for no mean, with their names as geometries.
Notices gaps_in(const Curve& curve, const Curve& uncounted);

/// A finished curve has no strain paths. It has a gap only if no point lies where its minimum can be.
Notices gaps_in_finished(const Curve& curve);

/// `left` and `right` are neighbouring points of a curve.
bool has_gap_between(const Notices& notices, const CurvePoint& left, const CurvePoint& right);

}  // namespace neckline::forming
