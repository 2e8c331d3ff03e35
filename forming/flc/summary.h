#pragma once

#include "forming/flc/comparison.h"
#include "forming/flc/curve_set.h"
#include "forming/flc/notices.h"

namespace neckline::forming {

/// What a campaign has shown. It is worked out once, and every output only renders it.
struct CampaignSummary {
  CampaignSummary() = default;
  CampaignSummary(const std::vector<SpecimenResult>& results, const io::Settings& settings,
                  const std::optional<Reference>& reference);

  [[nodiscard]] const CurveSet& of(const std::string& name) const;

  /// One for each method that was evaluated, in the usual order.
  std::vector<CurveSet> sets;
  std::vector<std::string> notices;
  std::optional<Comparison> comparison;
};

}  // namespace neckline::forming
