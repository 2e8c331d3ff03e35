#pragma once

#include "forming/field/material_grid.h"

namespace neckline::forming {

/// Finds the stage in which the whole field grows or shrinks at once, as when a knock changes the calibration. No
/// sheet does that, and all later strains are false. It uses no later stage, so it serves stored and live tests
/// alike.
class FieldJumpDetector {
 public:
  /// Takes each stage in turn, with the time since the one before in any unit.
  bool jumps(const StrainField& field, double duration);

 private:
  /// At some of the nodes, as last measured.
  std::vector<float> major_, minor_;
  double fastest_rate_ = 0;
};

}  // namespace neckline::forming
