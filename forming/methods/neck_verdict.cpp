#include "forming/methods/neck_verdict.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/region.h"
#include "forming/field/thresholds.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// How much the core has strained between the last valid stage and the crack, measured on the sheet around it. A
/// cracked sheet does not strain, so all strain until it rests came before the crack. NaN if no such stage is seen.
double strain_before_crack(const Specimen& specimen) {
  const FieldSequence& fields = specimen.fields;
  if (!specimen.ending.cracked) return NAN;
  for (int stage = specimen.ending.resting_from; stage < fields.recording().stages; ++stage) {
    if (2 * fields.summary(stage).valid_points < fields.summary(specimen.last()).valid_points) continue;
    const Image growth = fields.measured(stage)->major - fields.measured(specimen.last())->major;
    std::vector<float> around, rates;
    for (const int node : disc(growth, specimen.core.centre, kAroundMm / specimen.pitch_mm())) {
      around.push_back(growth[node]);
      rates.push_back(specimen.final_increment[node]);
    }
    const double share = stats::median(std::move(rates)) / mean_over(specimen.final_increment, specimen.core.nodes);
    if (!around.empty()) return stats::median(std::move(around)) / std::max(share, OnsetRule().ratio);
  }
  return NAN;
}

}  // namespace

Evidence evidence_of(const Observation& seen, double half_span, std::optional<double> onset) {
  const FlankHistory& flanks = seen.flanks;
  const StrainPath& path = seen.neck.core_path;
  const Crossing crossing = flanks.crossing(half_span);
  const double deep_from = seen.depths.deeper_from(), by_rule = std::fmin(crossing.onset, deep_from),
               start = onset.value_or(by_rule), end = flanks.monotone_major().back();
  const auto ratio_at = [&](double now) { return flanks.ratio(now - kRatioHalfSpan, now + kRatioHalfSpan); };
  // If there is no onset, the checks that need one use the end of the test.
  const double place = std::fmin(start, end);
  return {.end = seen.end,
          .thickness_mm = seen.thickness_mm,
          .pitch_mm = seen.fields.grid().pitch(),
          .smoothing_mm = seen.smoothing_mm,
          .flanks_in_view = flanks.sides_in_view(),
          .growth = end - flanks.monotone_major().front(),
          .strain_ratio = path.minor.back() / path.major.back(),
          .final_thinning = mean_over(seen.neck.final_increment, seen.neck.core.nodes),
          .share_of_peak = share_of_peak_thinning(seen.fields, seen.neck),
          .final_ratio = crossing.final_ratio,
          .flanks_stopped = !std::isnan(crossing.rest),
          .since_rule = end - by_rule,
          .since_onset = end - place,
          .groove_percent = std::isnan(deep_from) ? 0 : seen.depths.percent().back(),
          .step_at_onset = flanks.widest_gap(place - kRatioHalfSpan, place + kRatioHalfSpan),
          .last_step = flanks.widest_gap(end - kRatioHalfSpan, end),
          .ratio_fall = ratio_at(place - kLongStep) - ratio_at(place),
          .moving_bands = flanks.outran_core(place - 2 * kLeastStay, place)};
}

Evidence evidence_of(const Specimen& specimen, double half_span, std::optional<double> onset) {
  Evidence evidence = evidence_of({specimen.fields, specimen, specimen.flanks, specimen.depths,
                                   specimen.thickness_mm, specimen.quality.smoothing_mm, specimen.end()},
                                  half_span, onset);
  evidence.at_crack = lies_at(specimen.ending.site, specimen, specimen.pitch_mm());
  if (specimen.ending.blind) evidence.lost_after = specimen.last();
  evidence.strain_before_crack = strain_before_crack(specimen);
  // The user has seen the crack.
  if (specimen.cut_by_hand) evidence.strain_before_crack = std::fmax(evidence.strain_before_crack, 0);
  return evidence;
}

void settle_by_rule(Onset& onset, const Specimen& specimen, double by_flanks) {
  // The error of a measured depth. If a groove deepens slowly, it means a large error in strain.
  constexpr double kDepthErrorPercent = 0.25;
  const double by_depth = specimen.depths.deeper_from(), start = std::fmin(by_flanks, by_depth);
  onset.settle(specimen.core_path, stats::index_reaching(specimen.monotone_major, start));
  onset.decided_by = start == by_depth ? Criterion::depth : Criterion::flanks;
  if (start != by_depth) return;
  const double sooner = specimen.depths.deeper_from(OnsetRule().depth_percent - kDepthErrorPercent);
  onset.uncertainty = std::hypot(onset.uncertainty, by_depth - sooner);
}

Onset refusal_for(const FailedCheck& failed, const Specimen& specimen) {
  Onset refusal = refusal_for(failed);
  if (!specimen.ending.cracked && !specimen.ending.blind) refusal.reason = text("{}; {}", kNoCrack, refusal.reason);
  return refusal;
}

std::optional<Onset> refuse_without_neck(const Specimen& specimen) {
  const CheckResult failure = check_neck(evidence_of(specimen, kRatioHalfSpan));
  return failure ? std::optional(refusal_for(*failure, specimen)) : std::nullopt;
}

}  // namespace neckline::forming
