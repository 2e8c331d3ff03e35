#pragma once

// The shape of the deformed sheet around a neck.

#include "forming/field/field_sequence.h"
#include "forming/neck/core.h"
#include "stats/curves.h"

namespace neckline::forming {

/// The height of the surface along a line across the neck, over the chord between its ends.
struct Profile {
  int stage = 0;
  /// The distances from the neck, on the undeformed and on the deformed sheet.
  std::vector<double> place_mm, distance_mm;
  std::vector<double> height_mm;

  /// A parabola of height over distance, through the samples whose place is `from_mm` to `to_mm` from the neck on
  /// either side. NaN unless both sides have some.
  [[nodiscard]] stats::Parabola parabola(double from_mm, double to_mm) const;
  /// The parabola through the sheet beside the neck.
  [[nodiscard]] stats::Parabola dome() const;
  /// How far the neck lies below the dome.
  [[nodiscard]] double depth_mm() const;
  /// Whether the dome's radius is under 200 mm.
  [[nodiscard]] bool curved() const;
};

/// At up to `count` stages from `first_stage` on, ever closer towards the last. Each has to be read again. Heights
/// point out of the dome; on a flat sheet, out of the neck's valley.
std::vector<Profile> neck_profiles(const FieldSequence& fields, const NeckCore& core, int first_stage, int count);

/// How the sheet lies at one place.
struct SurfaceOrientation {
  /// The direction of major stretch on the grid. NaN if the points do not move.
  double stretch_angle_rad = NAN;
  /// The tilt against the undeformed sheet.
  double tilt_rad = NAN;
};

SurfaceOrientation orientation_at(const FieldSequence& fields, Spot spot, int stage);

/// The curvature of the measured surface, per mm, along the directions of major and minor strain. It is positive on
/// the outside of a dome. NaN if the points do not move.
struct Curvature {
  double major = NAN, minor = NAN;
};

/// The curvature of the sheet around the neck, without its groove.
Curvature curvature_at(const FieldSequence& fields, const NeckCore& core, int stage);

}  // namespace neckline::forming
