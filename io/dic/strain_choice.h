#pragma once

#include "io/dic/point_matcher.h"
#include "io/dic/strain_measure.h"

namespace neckline::io {

/// Where the strains of an export are taken from.
struct StrainChoice {
  /// Empty if they are computed from positions.
  std::optional<StrainMeasure> exported;
  /// In words for the user.
  std::string why;
};

/// The median major strain, in the table's own unit.
double usual_major(const PointTable& table);

/// Positions are preferred wherever they give the whole strain: they mean the same in every system, and every
/// system smooths its strains in its own way. Exported strains then serve as a check. Where they must be used,
/// positions settle what the headings leave open. Throws if nothing settles it, or if the two contradict each
/// other.
///
/// `later` may be `first`, if `lone_stage`.
StrainChoice choose_strains(const PointTable& first, const PointTable& later, bool lone_stage,
                            const Geometry& geometry, const PointMatcher& matcher, const Settings& settings);

}  // namespace neckline::io
