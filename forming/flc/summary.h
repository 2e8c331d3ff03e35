#pragma once

#include "forming/flc/comparison.h"

namespace neckline::forming {

/// What a campaign has shown. It is worked out once, and every output only renders it.
struct CampaignSummary {
  CampaignSummary() = default;
  /// `tolerance` is that of the comparison with `reference`.
  explicit CampaignSummary(CampaignRecord campaign, const std::optional<Reference>& reference = {},
                           std::optional<double> tolerance = {});

  /// Null if that method was not evaluated.
  [[nodiscard]] const CurveSet* of(const std::string& name) const;
  /// The curve to design with: the one that is certified, compared and exported.
  /// It has the flat-sheet curve only if the settings ask for that.
  [[nodiscard]] CurveSet certified() const;

  CampaignRecord record;
  std::string method;
  /// One for each method that was evaluated, in the usual order. They have the mid-surface only on request.
  std::vector<CurveSet> sets;
  /// Keeler and Brazier's estimate, if `steel_n` and the thickness are known.
  Curve steel;
  std::optional<Comparison> comparison;
};

}  // namespace neckline::forming
