#pragma once

// Chooses among a campaign's curves for the outer surface, the mid-surface and flat sheet.

#include "forming/flc/curve_set.h"
#include "forming/flc/design_curve.h"

namespace neckline::forming {

/// How a design allows for flat sheet.
enum class FlatSheet : std::uint8_t {
  not_asked,
  /// By the strain paths.
  corrected,
  /// Without strain paths: a flat sheet is weakest at plane strain, so the curve is also moved to the left, until
  /// its minimum lies there.
  moved,
  /// The same, but its minimum lies there already.
  left_in_place
};

struct SurfaceDesign {
  DesignCurve curve;
  FlatSheet flat_sheet = FlatSheet::not_asked;
  /// Whether an estimate for flat sheet holds the mid-surface curve too.
  bool with_mid_surface = false;
};

/// Empty if the recordings cannot give that surface.
const Curve& curve_on(Surface surface, const CurveSet& set);

/// For flat sheet, this is an estimate if the set has no such curve. The mid-surface must be in the set. The user
/// has accepted the set's gaps.
SurfaceDesign design_on(Surface surface, const CurveSet& set, const DesignOptions& options, Origin origin);

/// The lower of the designs for the outer surface and for flat sheet, since a part may be either.
SurfaceDesign safest_curve(const CurveSet& set, const DesignOptions& options, Origin origin);

}  // namespace neckline::forming
