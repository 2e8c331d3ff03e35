#include "forming/methods/history_verdict.h"

#include "engine/base/text.h"
#include "forming/field/thresholds.h"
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

/// A point that ends at rest may lie in a neck of a test that was stopped. Or it lies elsewhere, and has rested
/// since a band passed it. A neck is fast for longer than such a band.
double rate_before_final_rest(const Timeline& timeline) {
  const std::vector<double>&monotone_major = timeline.monotone_major,
        &time = timeline.time_s.empty() ? timeline.numbers : timeline.time_s;
  const int rest = timeline.pauses.back().first;
  const double from = stats::index_reaching(monotone_major, monotone_major[rest] - kLeastStay);
  return kLeastStay / (time[rest] - stats::interpolate(time, from));
}

/// The rate from 50 to 80 % of the straining time, or from its start if that is higher. A neck takes little time,
/// however much strain it adds.
double earlier_rate(const Timeline& timeline) {
  constexpr double kFrom = 0.5, kTo = 0.8;
  const std::vector<double>& time = timeline.time_axis();
  const double duration = straining_time(timeline);
  const auto major_at = [&](double share) {
    return stats::interpolate(timeline.monotone_major,
                              stats::index_reaching(time, time.back() - (1 - share) * duration));
  };
  const double end = major_at(kTo);
  return std::max((end - major_at(kFrom)) / (kTo - kFrom), (end - major_at(0)) / kTo) / duration;
}

}  // namespace

double straining_time(const Timeline& timeline) {
  const std::vector<double>& time = timeline.time_axis();
  return time.back() - stats::interpolate(time, stats::index_reaching(timeline.monotone_major, kStartedStrain));
}

std::optional<Onset> refuse_without_neck(const NeckHistory& history) {
  // A neck takes over the strain of the whole sheet, so its rate multiplies. Between these two factors, the shape
  // of the punch or a moving band can do the same to a point far from the neck.
  constexpr double kLeastSpeedUp = 2, kSureSpeedUp = 3.5;
  const std::vector<double>& monotone_major = history.monotone_major;
  const double growth = monotone_major.back() - std::max(monotone_major.front(), kStartedStrain);
  if (growth < 2 * kFinalStrain) return Onset::no_neck("the point hardly strains during the recording");
  // Without time, the rates are per mm of travel, and no rest enters them.
  const bool timed = !history.time_s.empty() || history.travel.mm.empty();
  const bool ends_at_rest = timed && !history.pauses.empty() &&
                            monotone_major.back() - monotone_major[history.pauses.back().last] < kFinalStrain;
  const double rate = std::fmin(final_rate(history), ends_at_rest ? rate_before_final_rest(history) : NAN);
  const double speed_up = rate / earlier_rate(history);
  if (speed_up >= kSureSpeedUp) return std::nullopt;
  if (const double step = (monotone_major.back() - monotone_major.end()[-3]) / 2; step > kFinalStrain)
    return Onset::invalid(
        text("major strain grows by {:.3f} per stage at the end, which can hide a neck; record faster", step));
  const std::string words = text("at the end the point strains only {:.1f} times as fast as earlier", speed_up);
  if (speed_up < kLeastSpeedUp) return Onset::no_neck(words);
  return Onset::invalid(words + ", so it may lie outside the neck; export the whole test, or the whole field");
}

}  // namespace neckline::forming
