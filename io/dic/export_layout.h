#pragma once

#include "io/dic/strain_choice.h"

namespace neckline::io {

/// What the columns of an export mean. Headings and settings propose it, and the numbers must confirm it. It is
/// decided once, for stored tests, live ones and arrays alike.
struct ExportLayout {
  Geometry geometry;
  /// The material points, and how each stage's rows lead to them.
  PointMatcher matcher;
  /// Whether the displacements are steps from one stage to the next, which must be added up.
  bool adds_steps;
  StrainChoice strains;
};

/// The stages from which the layout is found. `later` has moved enough to show what the columns mean.
struct SampleStages {
  PointTable first, second, later;
  int later_stage;
};

/// Reads them, without their lost points.
SampleStages sample_stages(const StageTables& tables, const Settings& settings);
PointTable read_valid(const StageTables& tables, int stage);

/// Throws `InputError` if the numbers contradict the headings, or leave them open. Notes its decisions in
/// `recording`.
ExportLayout find_layout(SampleStages stages, Settings settings, Recording& recording);

/// An export can show what its columns mean only after the sheet has moved.
bool sheet_has_moved(const PointTable& first, const PointTable& later, const Settings& settings);

}  // namespace neckline::io
