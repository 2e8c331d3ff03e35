#pragma once

// Whether there is a neck, by the onset's rule and without any model. It uses strain alone.

#include "forming/methods/checks.h"

namespace neckline::forming {

/// A stored or live test, up to its latest stage.
struct Observation {
  const Fields& fields;
  const Neck& neck;
  const FlankHistory& flanks;
  const DepthHistory& depths;
  double thickness_mm, smoothing_mm;
  TestEnd end;
};

/// All evidence except the noise. `onset` is the core's major strain at the method's onset; without it, the rule's
/// onset is used. The flanks' rates are taken over `half_span` either way.
Evidence evidence_of(const Observation& seen, double half_span, std::optional<double> onset);
/// The same, plus the evidence that only the end of a stored test gives.
Evidence evidence_of(const Specimen& specimen, double half_span, std::optional<double> onset = {});

/// Sets the onset to the earlier of the rule's two criteria. `by_flanks` is the method's onset by the flanks.
void settle_by_rule(Onset& onset, const Specimen& specimen, double by_flanks);

/// The method's answer for a stored test. It says first if the test has no crack.
Onset refusal_for(const FailedCheck& failed, const Specimen& specimen);

/// Returns the method's answer if there is no neck or none can be seen, and otherwise nothing.
std::optional<Onset> refuse_without_neck(const Specimen& specimen);

}  // namespace neckline::forming
