#include "forming/methods/neck_verdict.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

std::string too_smooth(const Resolution& resolution) {
  return text(
      "the DIC system has smoothed over about {:.1f} mm, which hides a young neck; export positions, without a "
      "filter",
      resolution.smoothing_mm);
}

/// A filter carries the core's rate out to the flanks. The slower their ratio falls, the later that makes the
/// onset.
bool smoothing_delays(const FlankHistory& flanks, const Resolution& resolution, double onset) {
  constexpr double kHarmlessMm = 0.5, kHopelessMm = 1.1, kMostDelay = 0.02;
  // For a Gaussian neck that just meets the rule.
  constexpr double kRatioPerMm2 = 0.17;
  const double mm = resolution.scaled_smoothing_mm();
  const auto ratio_at = [&](double now) { return flanks.ratio(now - kRatioHalfSpan, now + kRatioHalfSpan); };
  // Wide facets blur by up to half a spacing more than usual, and are no filter.
  if (resolution.smoothing_mm < resolution.pitch_mm / 2) return false;
  return mm > kHopelessMm ||
         (mm > kHarmlessMm && !(ratio_at(onset - kMostDelay) - ratio_at(onset) > kRatioPerMm2 * mm * mm));
}

/// By how much the sheet around the core has strained from the last sound stage to the first cracked one. A cracked
/// sheet rests, so all of that came before the crack, unseen. NaN if the cracked stage shows too little.
double strain_before_crack(const Specimen& specimen) {
  constexpr double kReachMm = 8;
  const FieldSequence& fields = specimen.fields;
  for (int stage = specimen.last() + 1; stage < fields.recording().stages; ++stage) {
    if (2 * fields.summary(stage).valid_points < fields.summary(specimen.last()).valid_points) continue;
    const Image growth = fields.measured(stage)->major - fields.measured(specimen.last())->major;
    std::vector<float> around;
    for (const int node : disc(growth, specimen.core.centre, kReachMm / specimen.pitch_mm()))
      around.push_back(growth[node]);
    return stats::median(std::move(around));
  }
  return NAN;
}

}  // namespace

Resolution resolution_of(const Specimen& specimen) {
  return {specimen.thickness_mm, specimen.pitch_mm(), specimen.quality.smoothing_mm};
}

RuleReading rule_reading(const Specimen& specimen, double half_span) {
  return {specimen.flanks.crossing(half_span), specimen.depths.deeper_from()};
}

std::string why_no_neck(const Neck& neck, const RuleReading& rule, TestEnd end) {
  constexpr double kLeastFinalThinning = 0.015;
  if (!(mean_over(neck.final_increment, neck.core.nodes) >= kLeastFinalThinning) ||
      std::isnan(rule.flanks.final_ratio))
    return "the sheet hardly thins during the recording";
  const std::string flanks = text("the sheet beside the thinnest place still thins at {:.0f} % of its rate",
                                  100 * rule.flanks.final_ratio);
  if (std::isnan(rule.onset())) return "at the end, " + flanks;
  if (end == TestEnd::stopped && std::isnan(rule.flanks.rest))
    return "the recording ends without a crack while " + flanks;
  return {};
}

std::string why_neck_may_hide(const Specimen& specimen, const RuleReading& rule) {
  // After a longer step of major strain, a whole neck can form before the next stage.
  constexpr double kWidestLastGap = 0.02;
  // The sharpest neck, through the coarsest camera that is taken, stays under this ratio.
  constexpr double kSurelyEven = 0.6;
  if (specimen.ending.blind)
    return text(
        "after stage {}, {}, and the test goes on. Check the paint, the light and the cameras, and repeat the test",
        specimen.last(), specimen.ending.sign);
  if (resolution_of(specimen).scaled_smoothing_mm() > kMostSmoothingMm) return too_smooth(resolution_of(specimen));
  if (specimen.pitch_mm() > kCoarseMm * flank_scale(specimen.thickness_mm) && rule.flanks.final_ratio < kSurelyEven)
    return text("no neck is seen, but points {:.2f} mm apart may hide one; export them closer together",
                specimen.pitch_mm());
  if (!specimen.ending.cracked) {
    if (std::isnan(rule.deep_from)) return {};
    return text(
        "the sheet has a groove {:.0f} % deep, but the recording ends before it is known to be a neck; record up "
        "to "
        "the crack",
        specimen.depths.percent().back());
  }
  if (constexpr double kLeastShareOfPeak = 0.75;
      !(share_of_peak_thinning(specimen.fields, specimen) >= kLeastShareOfPeak))
    return "no neck is seen, but the last stage thins fastest far from the thinnest place, as a wrinkle or a false "
           "match does";
  const double end = specimen.strain_clock.back();
  if (specimen.flanks.widest_gap(end - kRatioHalfSpan, end) > kWidestLastGap)
    return "no neck is seen, but one could have formed between two stages; record faster";
  if (strain_before_crack(specimen) > kWidestLastGap)
    return text(
        "no neck is seen, but the sheet strains on between stage {} and the crack; stages are missing or frozen "
        "there",
        specimen.last());
  return {};
}

std::string why_onset_is_unseen(const FlankHistory& flanks, const Resolution& resolution, double onset) {
  constexpr double kWidestGapAtOnset = 0.08;
  if (const double gap = flanks.widest_gap(onset - kRatioHalfSpan, onset + kRatioHalfSpan);
      gap > kWidestGapAtOnset) {
    return text(
        "around the onset the neck strains by {:.2f} between two stages that show it; record faster, or avoid "
        "glare",
        gap);
  }
  return smoothing_delays(flanks, resolution, onset) ? too_smooth(resolution) : "";
}

void settle_by_rule(Onset& onset, const Specimen& specimen, double by_flanks) {
  // How well a depth is measured. Where a groove deepens slowly, that is a long way in strain.
  constexpr double kDepthErrorPercent = 0.25;
  const double by_depth = specimen.depths.deeper_from(), start = std::fmin(by_flanks, by_depth);
  onset.settle(specimen.core_path, stats::index_reaching(specimen.strain_clock, start));
  onset.decided_by = start == by_depth ? Criterion::depth : Criterion::flanks;
  if (start != by_depth) return;
  const double sooner = specimen.depths.deeper_from(OnsetRule().depth_percent - kDepthErrorPercent);
  onset.uncertainty = std::hypot(onset.uncertainty, by_depth - sooner);
}

std::optional<Onset> refuse_without_neck(const Specimen& specimen, double half_span) {
  if (specimen.flanks.sides_in_view() < 2) return Onset::invalid(kFlanksOutOfView);
  const RuleReading rule = rule_reading(specimen, half_span);
  std::string why = why_no_neck(specimen, rule, specimen.end());
  if (why.empty()) return std::nullopt;
  std::string doubt = why_neck_may_hide(specimen, rule);
  return doubt.empty() ? Onset::no_neck(std::move(why)) : Onset::invalid(std::move(doubt));
}

}  // namespace neckline::forming
