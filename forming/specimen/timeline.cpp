#include "forming/specimen/timeline.h"

#include <algorithm>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/thresholds.h"
#include "io/dic/point_table.h"
#include "io/history_faults.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kLeastStages = 8;

Travel timed_travel(std::vector<double> time_s, double speed_mm_s) {
  io::check({.punch_speed_mm_s = speed_mm_s});
  for (double& time : time_s) time *= speed_mm_s;
  return {std::move(time_s), "time and punch speed"};
}

/// `monotone_major` also stands still where a point slips back. But then the measured strain differs from it.
bool is_slip(const Pause& pause, const std::vector<double>& time, const std::vector<double>& major,
             const std::vector<double>& monotone_major) {
  constexpr double kLeastDistance = 0.002;
  std::vector<double> distances;
  for (int stage = pause.first; stage <= pause.last; ++stage)
    distances.push_back(std::abs(major[stage] - monotone_major[stage]));
  return io::median_of(distances) > std::max(kLeastDistance, 3 * io::scatter_of(time, major));
}

/// The little strain that arises in a pause is given the time that it would have taken in the running test.
std::vector<double> without_pauses(const std::vector<double>& time, const std::vector<double>& monotone_major,
                                   const std::vector<Pause>& pauses) {
  std::vector<double> steps(time.size());
  std::adjacent_difference(time.begin(), time.end(), steps.begin());
  for (const auto [first, last, rate] : pauses) {
    for (int stage = first + 1; stage <= last; ++stage)
      steps[stage] = (monotone_major[stage] - monotone_major[stage - 1]) / rate;
  }
  std::partial_sum(steps.begin(), steps.end(), steps.begin());
  return steps;
}

}  // namespace

std::vector<double> stage_times(const io::Recording& recording, const io::Settings& settings) {
  std::vector<double> times = recording.time_s;
  if (!times.empty() || !settings.frame_rate_hz) return times;
  for (int stage = 0; stage < recording.stages; ++stage) {
    const double frames = recording.numbers.empty() ? stage : recording.numbers[stage] - recording.numbers.front();
    times.push_back(frames / *settings.frame_rate_hz);
  }
  return times;
}

void Timeline::set_clocks(const io::Recording& recording, const io::Settings& settings,
                          const std::vector<double>& major, const std::vector<double>& dome_height_mm,
                          std::vector<std::string>& assumptions) {
  monotone_major = stats::isotonic(major);
  if (!(monotone_major.back() < kMostStrain)) {
    throw InputError(
        text("its major strain reaches {:.3g}, which is impossible for a sheet. For values in %, write for example "
             "--strain true-percent",
             monotone_major.back()));
  }
  time_s = stage_times(recording, settings);
  if (!time_s.empty()) time_s.resize(major.size());
  numbers = recording.numbers;
  numbers.resize(major.size());
  if (recording.numbers.empty()) std::iota(numbers.begin(), numbers.end(), 0.0);

  const std::vector<double>& time = time_s.empty() ? numbers : time_s;
  const auto checked = [&](const Travel& source, const TravelWitnesses& witnesses) {
    Travel plausible = plausible_travel(source, witnesses, assumptions);
    travel_refused = travel_refused || plausible.mm.size() < source.mm.size();
    return plausible;
  };
  const Travel dome = checked(dome_travel(dome_height_mm), {time, monotone_major});
  const Travel channel =
      checked(channel_travel(recording.travel_mm, major.size()), {time, monotone_major, dome.mm});
  travel = channel.mm.empty() ? dome : channel;
  pauses = find_pauses(time, monotone_major, travel.mm);
  std::erase_if(pauses, [&](const Pause& pause) { return is_slip(pause, time, major, monotone_major); });
  if (!pauses.empty()) running_time = without_pauses(time, monotone_major, pauses);
  for (const Pause& pause : pauses)
    assumptions.push_back(
        text("the strain stops growing from stage {} to {}, which is treated as a pause", pause.first, pause.last));
  if (const auto speed = settings.punch_speed_mm_s ? settings.punch_speed_mm_s : recording.punch_speed_mm_s;
      speed && !time_s.empty() && channel.mm.empty()) {
    Travel timed = checked(timed_travel(time_axis(), *speed), {time_axis(), monotone_major, dome.mm});
    if (!timed.mm.empty()) travel = std::move(timed);
  }
  if (time_s.empty() && travel.mm.empty())
    assumptions.emplace_back("there is no time, so the stage numbers are used instead");
}

const std::vector<double>& Timeline::time_axis() const {
  if (time_s.empty() && !travel.mm.empty()) return travel.mm;
  if (!running_time.empty()) return running_time;
  return time_s.empty() ? numbers : time_s;
}

bool Timeline::rests_before(int stage) const {
  return std::ranges::any_of(pauses,
                             [&](const Pause& pause) { return stage > pause.first && stage <= pause.last; });
}

void Timeline::keep_stages(int count) {
  for (std::vector<double>* series : {&time_s, &travel.mm, &numbers, &monotone_major, &running_time}) {
    if (!series->empty()) series->resize(count);
  }
  // A pause that is cut off stays as an empty one at the end, since it still shows that the point came to rest.
  for (Pause& pause : pauses) {
    pause.last = std::min(pause.last, count - 1);
    pause.first = std::min(pause.first, pause.last);
  }
}

Timeline::Span Timeline::final_span(double travel_mm) const {
  const auto first_reaching = [](const std::vector<double>& values, double level) {
    return static_cast<int>(std::ceil(stats::index_reaching(values, level)));
  };
  if (travel.mm.empty()) {
    const double left = std::pow(3, -travel_mm / kWindowMm);
    return {first_reaching(monotone_major, left * monotone_major.back()),
            text("the last {:.0f} % of the core's major strain were used", 100 * (1 - left))};
  }
  return {first_reaching(travel.mm, travel.mm.back() - travel_mm),
          text("the last {} mm of punch travel were used, taken from {}", travel_mm, travel.source)};
}

void require_stages(const Ending& ending) {
  if (ending.last_valid_stage + 1 >= kLeastStages) return;
  const bool cut = ending.cracked || ending.blind;
  throw InputError(text("it has {} stages{}; at least {} are needed{}", ending.last_valid_stage + 1,
                        cut ? text(" before {}", ending.sign) : "", kLeastStages,
                        ending.cracked ? ". If that is not a crack, give --last-stage" : ""));
}

}  // namespace neckline::forming
