#pragma once

// Follows the holes in a field: places whose points are lost. A crack that runs slowly starts as a small hole, and
// grows by a few points in each stage.

#include "forming/field/material_grid.h"

namespace neckline::forming {

/// The least number of grid nodes that count as a hole.
std::size_t least_hole_nodes(double pitch_mm);

struct Hole {
  Region nodes;
  /// The last stage before it began to open.
  int stage_before;
};

class Holes {
 public:
  Holes(const StrainField& first, double pitch_mm);

  /// Takes each further stage that shows the sheet, and returns the holes that open or grow in it. A hole reaches
  /// back as far as it has grown without a rest. An older hole that it runs into is no part of it.
  std::vector<Hole> grow(const StrainField& field, int stage);

 private:
  /// One stage may be false, so a hole that shows again, or grows again, in the next stage has not rested.
  static constexpr int kLongestRest = 2;
  /// When a node was lost. `since` and `until` count the stages that were taken.
  struct Loss {
    int since = 0, until = -kLongestRest, stage_before = 0;
  };

  /// The stage from which the connected lost nodes have grown without a rest.
  [[nodiscard]] int growing_since(const Region& part) const;
  /// Whether most of these nodes lie along the edge of the field, or of a hole that is older than `since`. A crack
  /// runs into the sheet.
  [[nodiscard]] bool is_worn_edge(const Region& hole, int since) const;
  /// Whether those of them that were lost by that stage had formed the start of a hole, away from the outline.
  [[nodiscard]] bool opens_inside(Region part, int stage) const;

  std::size_t least_nodes_;
  /// NaN on the outline of the field, and beyond it.
  Image inside_;
  std::vector<Loss> losses_;
  int taken_ = 0, stage_before_ = 0;
};

}  // namespace neckline::forming
