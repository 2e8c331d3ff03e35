#include "forming/flc/summary.h"

#include <algorithm>

#include "forming/flc/smooth.h"

namespace neckline::forming {

CampaignSummary::CampaignSummary(CampaignRecord campaign, const std::optional<Reference>& reference,
                                 std::optional<double> tolerance)
    : record(std::move(campaign)), method(record.certified_method()) {
  const SpecimenRecord sheet = record.sheet();
  for (int step = -20; step <= 20 && record.steel_n > 0 && sheet.thickness_mm > 0; ++step)
    steel.push_back(
        {.major = keeler_brazier(sheet.thickness_mm, record.steel_n, step / 20.0), .minor = step / 20.0});
  for (const std::string& name : record.methods()) {
    CurveSet& set = sets.emplace_back(record, LimitChoice{name});
    if (!record.mid_surface) set.mid_surface.clear();
    if (record.smooth) set.smooth = smooth_curve(set.mid_surface.empty() ? set.points : set.mid_surface);
  }
  if (!reference) return;
  // The certified curve, or else the first that the reference has too.
  const auto is_shared = [&](const CurveSet& set) {
    return !set.points.empty() && reference->has_curve_by(set.method);
  };
  const auto shared = std::ranges::find_if(sets, is_shared);
  comparison =
      compare(is_shared(certified()) || shared == sets.end() || reference->has_curve_by("") ? *of(method) : *shared,
              sheet, *reference, tolerance);
}

CurveSet CampaignSummary::certified() const {
  CurveSet set = *of(method);
  if (!record.flat_sheet) set.flat_sheet.clear();
  return set;
}

const CurveSet* CampaignSummary::of(const std::string& name) const {
  const auto found = std::ranges::find(sets, name, &CurveSet::method);
  return found == sets.end() ? nullptr : &*found;
}

}  // namespace neckline::forming
