#include "forming/specimen/travel.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/strain_path.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A punch does not go back, and does not jump further than its speed allows.
std::string why_it_jumps(std::span<const double> mm, std::span<const double> time) {
  constexpr double kLeastJumpMm = 0.5, kMostSpeedUp = 3;
  const int last = static_cast<int>(mm.size()) - 1;
  const auto speed_into = [&](int stage) {
    return stage > last ? 0 : (mm[stage] - mm[stage - 1]) / (time[stage] - time[stage - 1]);
  };
  // The first step may span most of the test, and a wait before it.
  for (int stage = 3; stage <= last; ++stage) {
    const double step = mm[stage] - mm[stage - 1], speed = std::max(speed_into(stage - 1), speed_into(stage + 1));
    if (step < -kLeastJumpMm || step > kLeastJumpMm + kMostSpeedUp * speed * (time[stage] - time[stage - 1]))
      return text("it jumps by {:.1f} mm at stage {}", step, stage);
  }
  return {};
}

/// The sheet strains only while the punch moves.
std::string why_it_stands(std::span<const double> mm, std::span<const double> monotone_major) {
  constexpr double kLeastGrowth = 0.03, kLeastSteps = 5, kStandingShare = 0.05;
  // Stages of a pause at the end do not count.
  const double last = std::ceil(stats::index_reaching(monotone_major, monotone_major.back() - kLeastGrowth / 10));
  const double from =
      std::min(last - kLeastSteps, stats::index_reaching(monotone_major, monotone_major.back() - kLeastGrowth));
  const double usual_step = (mm.back() - mm[1]) / (last - 1);
  if (from < 1 || mm.back() - stats::interpolate(mm, from) > kStandingShare * usual_step * (last - from)) return {};
  return "it stands still at the end, while the sheet goes on straining";
}

/// The dome rises with the punch. Without a dome, only the order of magnitude can be checked.
std::string why_out_of_scale(std::span<const double> mm, const TravelWitnesses& seen) {
  constexpr double kMostFactor = 2, kLongestTestMm = 500;
  if (!seen.dome_mm.empty()) {
    const double from = std::max(stats::index_reaching(seen.dome_mm, seen.dome_mm.back() - kWindowMm), 1.0);
    const double own = mm.back() - stats::interpolate(mm, from),
                 dome = seen.dome_mm.back() - stats::interpolate(seen.dome_mm, from);
    if (own <= kMostFactor * dome && dome <= kMostFactor * own) return {};
    return text("it grows by {:.2g} mm while the dome rises by {:.2g} mm. Check its unit", own, dome);
  }
  // The travel is measured after any wait at the start, and scaled up to the whole strain.
  const double end = seen.monotone_major.back(), start = std::max(seen.monotone_major.front(), end / 10);
  const double whole =
      (mm.back() - stats::interpolate(mm, stats::index_reaching(seen.monotone_major, start))) * end / (end - start);
  if (!(whole < kWindowMm || whole > kLongestTestMm)) return {};
  return text("the whole test would take {:.3g} mm. Check its unit", whole);
}

}  // namespace

Travel channel_travel(std::vector<double> mm, std::size_t stages) {
  if (mm.empty()) return {};
  mm.resize(stages);
  // Some machines count downwards.
  if (mm.back() < mm.front()) std::ranges::transform(mm, mm.begin(), std::negate<>());
  return mm.back() > mm.front() ? Travel{std::move(mm), "the export's travel channel"} : Travel();
}

Travel dome_travel(std::vector<double> dome_height_mm) {
  // A surface that rises by less is a flat test whose cameras see it drift.
  constexpr double kLeastDomeMm = 8;
  bridge_gaps(dome_height_mm);
  if (dome_height_mm.empty() || !(dome_height_mm.back() >= kLeastDomeMm)) return {};
  return {std::move(dome_height_mm), "the dome's height"};
}

Travel plausible_travel(Travel travel, const TravelWitnesses& witnesses, std::vector<std::string>& assumptions) {
  if (travel.mm.empty()) return {};
  std::string fault = why_it_jumps(travel.mm, witnesses.time);
  travel.mm = stats::isotonic(travel.mm);
  if (fault.empty()) fault = why_it_stands(travel.mm, witnesses.monotone_major);
  if (fault.empty()) fault = why_out_of_scale(travel.mm, witnesses);
  if (fault.empty()) return travel;
  assumptions.push_back(text("the punch travel from {} is not used, because {}", travel.source, fault));
  return {};
}

}  // namespace neckline::forming
