#pragma once

// Where a curve rests on less than it should.

#include "forming/flc/curve.h"

namespace neckline::forming {

inline constexpr int kLeastGeometries = 5, kLeastRepeats = 3;

/// Those of the specimens, and of the `unevaluated` names that are a specimen's.
std::vector<std::string> tested_geometries(const std::vector<SpecimenResult>& results,
                                           const std::vector<std::string>& unevaluated = {});

struct Gaps {
  Gaps(const Curve& curve, const std::vector<std::string>& tested);

  /// Geometries with no point, and with under `kLeastRepeats` specimens.
  std::vector<std::string> without_limit, few_repeats;
  /// Whether no point lies at or just right of plane strain, where a sheet is weakest.
  bool far_from_minimum;
  /// Whether the lowest point is the first or the last, so that a lower one may lie beyond it.
  bool lowest_at_an_end;
};

/// With commas between.
std::string listed(const std::vector<std::string>& names);

}  // namespace neckline::forming
