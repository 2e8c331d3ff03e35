#include "forming/methods/history_verdict.h"

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kFinalStrain = kRatioHalfSpan;

/// The rate over the last `kFinalStrain`. The fastest step is left out, since one slip of the point is not a neck.
double final_rate(const Timeline& timeline) {
  constexpr int kLeastSteps = 3;
  const std::vector<double>&monotone_major = timeline.monotone_major, &time = timeline.time_axis();
  double growth = 0, duration = 0, fastest_growth = 0, fastest_duration = 0;
  for (int stage = static_cast<int>(monotone_major.size()) - 1, steps = 0;
       stage > 0 && (steps < kLeastSteps || growth - fastest_growth < kFinalStrain); --stage) {
    const double step = monotone_major[stage] - monotone_major[stage - 1], lapse = time[stage] - time[stage - 1];
    if (timeline.rests_before(stage)) continue;
    growth += step;
    duration += lapse;
    if (++steps == 1 || step * fastest_duration > fastest_growth * lapse) {
      fastest_growth = step;
      fastest_duration = lapse;
    }
  }
  return (growth - fastest_growth) / (duration - fastest_duration);
}

}  // namespace

std::optional<Onset> refuse_without_neck(const NeckHistory& history) {
  // A neck takes over the strain of the whole sheet, so its rate multiplies.
  constexpr double kLeastSpeedUp = 2;
  const std::vector<double>&monotone_major = history.monotone_major, &time = history.time_axis();
  const auto time_at = [&](double strain) {
    return stats::interpolate(time, stats::index_reaching(monotone_major, strain));
  };
  const double start = std::max(monotone_major.front(), monotone_major.back() / 3),
               middle = (start + monotone_major.back()) / 2;
  if (monotone_major.back() - start < 2 * kFinalStrain)
    return Onset::no_neck("the point hardly strains during the recording");
  const double speed_up = final_rate(history) * (time_at(middle) - time_at(start)) / (middle - start);
  if (speed_up >= kLeastSpeedUp) return std::nullopt;
  if (const double step = (monotone_major.back() - monotone_major.end()[-3]) / 2; step > kFinalStrain)
    return Onset::invalid(
        text("major strain grows by {:.3f} per stage at the end, which can hide a neck; record faster", step));
  return Onset::no_neck(text("at the end the point strains only {:.1f} times as fast as earlier", speed_up));
}

}  // namespace neckline::forming
