#include "forming/specimen/pauses.h"

#include <algorithm>
#include <cmath>

#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// In a pause, strain grows at less than this share of the rate before and after it.
constexpr double kRestingShare = 1.0 / 3;
/// A pause counts if the running test would have strained by this much in that time.
constexpr double kLeastLostStrain = 0.008;
/// In a pause, strain must also grow by no more than this while the cameras run.
constexpr double kMostCreep = 0.015;
/// If the punch is not measured, more stops than this are not pauses: serrated flow strains a point in steps.
constexpr std::size_t kMostUnwitnessedPauses = 4;
/// With this many spans, a slip of 0.02 does not set the rate. After a pause, less of the test may be left.
constexpr int kSpansBefore = 9, kSpansAfter = 5;

/// The median rate over small spans of strain from `level` on; downwards if `spans` is negative. A pause takes time
/// but no strain, so it affects at most one span. NaN if the spans leave the recording.
double pace_from(double level, int spans, std::span<const double> time, std::span<const double> monotone_major) {
  const double span_strain = std::copysign(0.005, spans), end = level + span_strain * std::abs(spans);
  if (end < monotone_major.front() || end > monotone_major.back()) return NAN;
  const auto time_at = [&](double strain) {
    return stats::interpolate(time, stats::index_reaching(monotone_major, strain));
  };
  std::vector<double> rates(std::abs(spans));
  for (double& rate : rates) {
    rate = span_strain / (time_at(level + span_strain) - time_at(level));
    level += span_strain;
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

bool punch_rests(const Pause& pause, std::span<const double> time, std::span<const double> punch_mm) {
  if (punch_mm.empty()) return true;
  const auto speed = [&](int from, int to) { return (punch_mm[to] - punch_mm[from]) / (time[to] - time[from]); };
  return speed(pause.first, pause.last) < kRestingShare * speed(0, pause.first);
}

}  // namespace

std::vector<Pause> find_pauses(std::span<const double> time, std::span<const double> monotone_major,
                               std::span<const double> punch_mm) {
  const int last = static_cast<int>(time.size()) - 1;
  std::vector<Pause> pauses;
  for (int first = 1; first < last; ++first) {
    const double pace = pace_from(monotone_major[first], -kSpansBefore, time, monotone_major);
    const auto behind = [&](int stage, double rate) {
      return rate * (time[stage] - time[first]) - (monotone_major[stage] - monotone_major[first]);
    };
    // The pause ends where the strain lags most behind the slowest running test, so that noise does not split it.
    int end = first;
    for (int stage = first + 1; stage <= last && behind(stage, kRestingShare * pace) > 0; ++stage) {
      if (behind(stage, kRestingShare * pace) > behind(end, kRestingShare * pace)) end = stage;
    }
    if (end == first) continue;
    // A press that goes on more slowly has not paused.
    const Pause pause{first, end,
                      std::fmin(pace, pace_from(monotone_major[end], kSpansAfter, time, monotone_major))};
    const bool stands = end == first + 1 || monotone_major[end] - monotone_major[first] <= kMostCreep;
    const bool falls_behind =
        behind(end, kRestingShare * pause.rate) > 0 && behind(end, pause.rate) >= kLeastLostStrain;
    if (stands && falls_behind && punch_rests(pause, time, punch_mm)) pauses.push_back(pause);
    first = end - 1;
  }
  if (punch_mm.empty() && pauses.size() > kMostUnwitnessedPauses) pauses.clear();
  return pauses;
}

}  // namespace neckline::forming
