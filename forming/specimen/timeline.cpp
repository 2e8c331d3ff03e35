#include "forming/specimen/timeline.h"

#include <algorithm>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kLeastStages = 8;
/// A surface that rises by less is a flat test whose cameras see it drift.
constexpr double kLeastDomeMm = 8;
/// No sheet stretches twentyfold. Larger values are per cent read as fractions, or the like.
constexpr double kMostStrain = 3;

Travel travel_of(const io::Recording& recording, const io::Settings& settings, const std::vector<double>& time_s,
                 const std::vector<double>& dome_height_mm, std::size_t stages) {
  if (std::vector<double> mm = recording.travel_mm; !mm.empty()) {
    mm.resize(stages);
    // Some machines count downwards.
    if (mm.back() < mm.front()) std::ranges::transform(mm, mm.begin(), std::negate<>());
    if (mm.back() > mm.front()) return {stats::isotonic(mm), "the export's travel channel"};
  }
  std::vector<double> mm;
  if (const auto speed = settings.punch_speed_mm_s ? settings.punch_speed_mm_s : recording.punch_speed_mm_s;
      speed && !time_s.empty()) {
    io::check({.punch_speed_mm_s = speed});
    for (const double time : time_s) mm.push_back(time * *speed);
    return {mm, "time and punch speed"};
  }
  for (const double height : dome_height_mm)
    mm.push_back(std::isnan(height) ? (mm.empty() ? 0 : mm.back()) : height);
  if (!mm.empty() && mm.back() >= kLeastDomeMm) return {stats::isotonic(mm), "the dome's height"};
  return {};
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
  strain_clock = stats::isotonic(major);
  if (!(strain_clock.back() < kMostStrain)) {
    throw InputError(
        text("its major strain reaches {:.3g}, which no sheet does. If it is in %, add -percent to --strain",
             strain_clock.back()));
  }
  time_s = stage_times(recording, settings);
  if (!time_s.empty()) time_s.resize(major.size());
  travel = travel_of(recording, settings, time_s, dome_height_mm, major.size());
  numbers = recording.numbers;
  numbers.resize(major.size());
  if (recording.numbers.empty()) std::iota(numbers.begin(), numbers.end(), 0.0);
  if (time_s.empty() && travel.mm.empty())
    assumptions.emplace_back("there is no time; the stages' numbers stand in for it");
}

const std::vector<double>& Timeline::time_axis() const {
  if (!time_s.empty()) return time_s;
  return travel.mm.empty() ? numbers : travel.mm;
}

Timeline::Span Timeline::final_span(double travel_mm) const {
  const auto first_reaching = [](const std::vector<double>& values, double level) {
    return static_cast<int>(std::ceil(stats::index_reaching(values, level)));
  };
  if (travel.mm.empty()) {
    const double left = std::pow(3, -travel_mm / kWindowMm);
    return {first_reaching(strain_clock, left * strain_clock.back()),
            text("the last {:.0f} % of the neck's major strain", 100 * (1 - left))};
  }
  return {first_reaching(travel.mm, travel.mm.back() - travel_mm),
          text("the last {} mm of travel, from {}", travel_mm, travel.source)};
}

void require_stages(const Ending& ending) {
  if (ending.last_valid_stage + 1 >= kLeastStages) return;
  const bool cut = ending.cracked || ending.blind;
  throw InputError(text("it has {} stages{}; at least {} are needed{}", ending.last_valid_stage + 1,
                        cut ? text(" before {}", ending.sign) : "", kLeastStages,
                        ending.cracked ? ". If that is no crack, give --last-stage" : ""));
}

}  // namespace neckline::forming
