#include "forming/methods/classical/rate_ratio.h"

#include "engine/base/text.h"
#include "forming/methods/neck_verdict.h"

namespace neckline::forming {

Onset rate_ratio(const Specimen& specimen, double half_span) {
  const std::vector<double>& clock = specimen.strain_clock;
  const std::optional<Onset> refusal = refuse_without_neck(specimen, half_span);
  Onset onset = refusal.value_or(Onset());
  onset.window = text("{} of the neck's major strain either way", half_span);
  for (int stage = 0; stage <= specimen.last(); ++stage) {
    onset.series["stage"].push_back(stage);
    onset.series["ratio"].push_back(specimen.flanks.ratio(clock[stage] - half_span, clock[stage] + half_span));
  }
  if (refusal) return onset;
  const RuleReading rule = rule_reading(specimen, half_span);
  if (const double start = rule.onset(); start < clock.front() + half_span) {
    onset.reason = kFromTheStart;
  } else if (onset.reason = why_onset_is_unseen(specimen.flanks, resolution_of(specimen), start);
             onset.reason.empty()) {
    onset.area = specimen.core.nodes;
    settle_by_rule(onset, specimen, rule.flanks.onset);
  }
  return onset;
}

}  // namespace neckline::forming
