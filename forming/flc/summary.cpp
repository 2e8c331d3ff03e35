#include "forming/flc/summary.h"

#include <algorithm>

namespace neckline::forming {

CampaignSummary::CampaignSummary(const std::vector<SpecimenResult>& results, const io::Settings& settings,
                                 const std::optional<Reference>& reference)
    : notices(campaign_notices(results)) {
  for (const std::string& name : methods_in(results.front())) sets.emplace_back(results, name, settings);
  if (reference) comparison = compare(results, *reference, settings);
}

const CurveSet& CampaignSummary::of(const std::string& name) const {
  return sets.at(std::ranges::find(sets, name, &CurveSet::method) - sets.begin());
}

}  // namespace neckline::forming
