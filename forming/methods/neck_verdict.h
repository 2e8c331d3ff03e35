#pragma once

// Whether there is a neck, by the onset's rule and without any model. It uses strain alone.

#include "forming/methods/checks.h"

namespace neckline::forming {

/// A test as far as it has come, stored or live.
struct Observation {
  const Fields& fields;
  const Neck& neck;
  const FlankHistory& flanks;
  const DepthHistory& depths;
  double thickness_mm, smoothing_mm;
  TestEnd end;
};

/// All but the noise, for a method whose onset lies at this major strain of the core. The rule's own onset stands
/// in for it if none is given. The flanks' rates are taken over `half_span` either way.
Evidence evidence_of(const Observation& seen, double half_span, std::optional<double> onset);
/// With what only the end of a stored test shows.
Evidence evidence_of(const Specimen& specimen, double half_span, std::optional<double> onset = {});

/// Settles on the earlier of the two halves of the rule. `by_flanks` is the method's own reading of the first.
void settle_by_rule(Onset& onset, const Specimen& specimen, double by_flanks);

/// The answer if there is no neck, or none is seen.
std::optional<Onset> refuse_without_neck(const Specimen& specimen);

}  // namespace neckline::forming
