#pragma once

#include "forming/flc/scatter.h"

namespace neckline::forming {

/// All that a campaign gives for one method.
struct CurveSet {
  CurveSet(const std::vector<SpecimenResult>& results, std::string name, const io::Settings& settings);

  std::string method;
  /// Of the outer surface.
  Curve means, lower, fractures;
  /// The means again. Empty unless the settings ask for them; with both, the smooth one is of the mid-surface.
  Curve mid_surface, smooth;
};

}  // namespace neckline::forming
