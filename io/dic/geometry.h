#pragma once

// What the lengths of an export mean: their unit, and whether its positions are deformed.

#include "io/dic/point_table.h"
#include "io/dic/scatter.h"
#include "io/settings.h"

namespace neckline::io {

/// Each row's place before and after deformation, in mm or pixels. NaN for a row that holds no point.
/// Without displacements the two are the same.
struct Places {
  std::vector<Vector> undeformed, deformed;
};

inline bool has_steps(const Settings& settings) {
  return settings.displacements == kSteps || settings.displacements == kStepsOnGrid;
}

class Geometry {
 public:
  /// With only the unit known.
  Geometry(const PointTable& first, const Settings& settings);
  /// `first` must have lost the rows that show no sheet. `later` is a stage that has moved enough to show what the
  /// columns mean. Notes its decisions in `recording`.
  Geometry(const PointTable& first, const PointTable& later, const Settings& settings, Recording& recording);

  [[nodiscard]] Places places(const PointTable& table) const { return places(table, positions_); }
  /// Whether the export has displacements, and so tells each row's undeformed place.
  [[nodiscard]] bool has_shifts() const { return has_shifts_; }
  /// Whether the usual displacement in `later` is more than a slight share of the spacing.
  [[nodiscard]] bool moves_clearly(const PointTable& first, const PointTable& later) const;

 private:
  [[nodiscard]] double motion_in(const PointTable& table) const;
  [[nodiscard]] double slight_motion(const PointTable& first) const;
  [[nodiscard]] Places places(const PointTable& table, Positions positions) const;
  [[nodiscard]] Positions positions_shown_by(const PointTable& first, const PointTable& later,
                                             const Settings& settings) const;

  std::string unit_;
  double mm_per_px_;
  bool has_shifts_;
  Positions positions_ = Positions::deformed;
};

/// The true strains that positions imply at some of the rows.
struct ImpliedStrain {
  int row;
  Principal strain;
};
std::vector<ImpliedStrain> implied_strains(const Places& places);

}  // namespace neckline::io
