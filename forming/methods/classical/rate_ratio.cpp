#include "forming/methods/classical/rate_ratio.h"

#include "engine/base/text.h"
#include "forming/methods/neck_verdict.h"

namespace neckline::forming {

Onset rate_ratio(const Specimen& specimen, double half_span) {
  const std::vector<double>& monotone_major = specimen.monotone_major;
  const CheckResult failure = check_onset(evidence_of(specimen, half_span));
  Onset onset = failure ? refusal_for(*failure, specimen) : Onset();
  onset.window = text("rates were calculated over ±{} of the core's major strain", half_span);
  for (int stage = 0; stage <= specimen.last(); ++stage) {
    onset.series["stage"].push_back(stage);
    onset.series["ratio"].push_back(
        specimen.flanks.ratio(monotone_major[stage] - half_span, monotone_major[stage] + half_span));
  }
  if (failure) return onset;
  onset.area = specimen.core.nodes;
  settle_by_rule(onset, specimen, specimen.flanks.crossing(half_span).onset);
  return onset;
}

}  // namespace neckline::forming
