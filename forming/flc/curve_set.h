#pragma once

#include "forming/flc/notices.h"
#include "forming/flc/scatter.h"

namespace neckline::forming {

/// All that a campaign gives for one method.
struct CurveSet {
  /// `limits` and `cracks` are the means of the specimens that necked, and of those that cracked without a neck.
  /// `unevaluated` names the tests that are not among the `results`.
  CurveSet(std::string name, Curve limits, Curve cracks, const std::vector<SpecimenResult>& results,
           const std::vector<std::string>& unevaluated);

  [[nodiscard]] Notices gaps() const;
  /// The limit in plane strain. NaN if the curve does not reach it, or has a gap.
  [[nodiscard]] double flc0() const { return gaps().empty() ? major_at(points, 0) : NAN; }

  std::string method;
  /// All are for the outer surface. `points` is the curve itself, and combines `means` and `fractures`.
  Curve means, fractures, points;
  /// Single specimens, with their names in `geometry`: those that count in the means, and those that do not.
  Curve counted, uncounted;
  /// The most serious first.
  Notices notices;
  /// `CampaignSummary` sets these, the last two only if the settings ask for them. If they ask for both, the smooth
  /// curve is for the mid-surface.
  Curve lower, flat_sheet, mid_surface, smooth;
};

}  // namespace neckline::forming
