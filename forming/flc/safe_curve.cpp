#include "forming/flc/safe_curve.h"

#include <algorithm>

#include "forming/flc/gaps.h"

namespace neckline::forming {
namespace {

/// A specimen that counts for no mean is moved as the nearest point of the curve is.
Notices gaps_on(Surface surface, const CurveSet& set) {
  Notices gaps = set.gaps();
  for (Notice& gap : gaps) {
    if (gap.kind != Notice::neck_below) continue;
    const CurvePoint outer =
        std::ranges::min(set.points, {}, [&](const CurvePoint& point) { return std::abs(point.minor - gap.from); });
    if (const CurvePoint* moved = point_of(curve_on(surface, set), outer.geometry)) {
      gap.value += moved->major - outer.major;
      gap.from += moved->minor - outer.minor;
    }
  }
  return gaps;
}

DesignCurve as_recorded(Surface surface, const CurveSet& set, const DesignOptions& options, Origin origin) {
  return design_curve(curve_on(surface, set), gaps_on(surface, set), options, origin);
}

void add_curves(const DesignCurve& more, DesignCurve& design) {
  design.curves.insert(design.curves.end(), more.curves.begin(), more.curves.end());
}

/// How far the minimum lies to the right of plane strain, as far as a punch can be the cause.
double shift_by_the_punch(const Curve& measured) {
  // The minimum is the first one after the left branch. Towards equibiaxial strain the curve may fall again.
  auto minimum = std::ranges::upper_bound(measured, kLeastMinorStep, {}, &CurvePoint::minor);
  if (minimum != measured.begin()) --minimum;
  while (minimum + 1 != measured.end() && minimum[1].major < minimum->major) ++minimum;
  return std::clamp(minimum->minor, 0.0, kMostBiaxialStart);
}

SurfaceDesign estimate_for_flat_sheet(const CurveSet& set, const DesignOptions& options, Origin origin) {
  SurfaceDesign design{as_recorded(Surface::outer, set, options, origin), FlatSheet::left_in_place,
                       !set.mid_surface.empty()};
  if (design.with_mid_surface) add_curves(as_recorded(Surface::mid, set, options, origin), design.curve);
  const double shift = shift_by_the_punch(set.points);
  if (shift <= kLeastMinorStep) return design;
  DesignCurve moved = design.curve;
  for (NamedCurve& curve : moved.curves) {
    for (CurvePoint& point : curve.points) point.minor -= shift;
  }
  add_curves(moved, design.curve);
  design.flat_sheet = FlatSheet::moved;
  return design;
}

}  // namespace

const Curve& curve_on(Surface surface, const CurveSet& set) {
  if (surface == Surface::outer) return set.points;
  return surface == Surface::mid ? set.mid_surface : set.flat_sheet;
}

SurfaceDesign design_on(Surface surface, const CurveSet& set, const DesignOptions& options, Origin origin) {
  if (surface == Surface::flat && set.flat_sheet.empty()) return estimate_for_flat_sheet(set, options, origin);
  return {as_recorded(surface, set, options, origin),
          surface == Surface::flat ? FlatSheet::corrected : FlatSheet::not_asked};
}

SurfaceDesign safest_curve(const CurveSet& set, const DesignOptions& options, Origin origin) {
  if (set.flat_sheet.empty()) return estimate_for_flat_sheet(set, options, origin);
  SurfaceDesign design{as_recorded(Surface::outer, set, options, origin), FlatSheet::corrected};
  add_curves(as_recorded(Surface::flat, set, options, origin), design.curve);
  return design;
}

}  // namespace neckline::forming
