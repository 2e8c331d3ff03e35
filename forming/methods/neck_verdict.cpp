#include "forming/methods/neck_verdict.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {

std::string why_no_neck(const Neck& neck, const Crossing& crossing, TestEnd end, double lead_mm) {
  constexpr double kLeastFinalThinning = 0.015;
  if (!(mean_over(neck.final_increment, neck.core.nodes) >= kLeastFinalThinning) ||
      std::isnan(crossing.final_ratio))
    return "the sheet hardly thins during the recording";
  const std::string flanks =
      text("the sheet beside the thinnest place still thins at {:.0f} % of its rate", 100 * crossing.final_ratio);
  if (std::isnan(crossing.onset)) return "at the end, " + flanks;
  if (end == TestEnd::stopped && std::isnan(crossing.rest))
    return "the recording ends without a crack while " + flanks;
  // A measured lead is unsure, so the line is drawn in the middle of the close calls.
  if (lead_mm < (kLeastLeadMm + kClearLeadMm) / 2) return "it cracks as soon as the thinning draws together";
  return {};
}

std::optional<Onset> refuse_without_neck(const Specimen& specimen, double half_span) {
  if (specimen.flanks.sides_in_view() == 0) return Onset::invalid(kFlanksOutOfView);
  const Crossing crossing = specimen.flanks.crossing(half_span);
  std::string why = why_no_neck(specimen, crossing, specimen.end(), specimen.lead_mm(crossing.onset));
  return why.empty() ? std::nullopt : std::optional(Onset::no_neck(std::move(why)));
}

std::optional<Onset> refuse_without_neck(const NeckHistory& history) {
  // A neck takes over the strain of the whole sheet, so its rate multiplies.
  constexpr double kLeastSpeedUp = 2, kFinalStrain = 0.015;
  const std::vector<double>&clock = history.strain_clock, &time = history.time_axis();
  const auto time_at = [&](double strain) {
    return stats::interpolate(time, stats::index_reaching(clock, strain));
  };
  const auto rate_between = [&](double from, double to) { return (to - from) / (time_at(to) - time_at(from)); };
  const double start = std::max(clock.front(), clock.back() / 3);
  if (clock.back() - start < 2 * kFinalStrain)
    return Onset::no_neck("the point hardly strains during the recording");
  const double speed_up =
      rate_between(clock.back() - kFinalStrain, clock.back()) / rate_between(start, (start + clock.back()) / 2);
  if (speed_up >= kLeastSpeedUp) return std::nullopt;
  return Onset::no_neck(text("at the end the point strains only {:.1f} times as fast as earlier", speed_up));
}

}  // namespace neckline::forming
