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

/// Positions are preferred wherever they give the whole strain: they mean the same in every system, but every
/// system smooths its strains differently. Exported strains then serve as a check. Where they must be used, the
/// positions show the measure if the headings do not. Throws if the measure stays unknown, or if strains and
/// positions contradict each other.
///
/// `later` may be `first`, if `lone_stage`.
StrainChoice choose_strains(const PointTable& first, const PointTable& later, bool lone_stage,
                            const Geometry& geometry, const PointMatcher& matcher, const Settings& settings);

}  // namespace neckline::io
