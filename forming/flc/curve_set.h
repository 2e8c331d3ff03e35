#pragma once

#include "forming/flc/notices.h"
#include "forming/flc/scatter.h"

namespace neckline::forming {

/// Which of a campaign's limits make a curve.
struct LimitChoice {
  std::string method;
  /// One of the method's other readings, or empty.
  std::string reading;
  /// Whether the specimens that cracked without a neck count.
  bool with_cracks = true;
};

/// All that a campaign gives for one method.
struct CurveSet {
  CurveSet() = default;
  CurveSet(const CampaignRecord& campaign, const LimitChoice& choice);
  /// For a result that holds means but not the limits of its specimens, as that of `stages` does. `limits` and
  /// `cracks` are the means of the specimens that necked, and of those that cracked without a neck.
  CurveSet(const CampaignRecord& campaign, std::string name, Curve limits, Curve cracks);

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
  /// In mm: the widths that would close the gaps.
  std::vector<int> next_widths;
  Curve lower;
  /// Empty if the recordings cannot give them.
  Curve flat_sheet, mid_surface;
  /// Only `CampaignSummary` sets it. It is for the mid-surface if the user has asked for both.
  Curve smooth;
};

}  // namespace neckline::forming
