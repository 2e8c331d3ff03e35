#include "forming/neck/core.h"

#include <algorithm>
#include <numbers>

#include "forming/field/region.h"
#include "forming/neck/rule.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The direction in which `increment` stays highest within 4 mm of `centre`.
double band_angle(const Image& increment, Spot centre, double pitch_mm) {
  constexpr int kDirections = 60;
  constexpr int kSteps = 8;
  constexpr double kStepMm = 0.5;
  double best_angle = 0;
  double best = -HUGE_VAL;
  for (int direction = 0; direction < kDirections; ++direction) {
    const double angle = std::numbers::pi * direction / kDirections;
    std::vector<double> values;
    for (int step = -kSteps; step <= kSteps; ++step) {
      const double distance = step * kStepMm / pitch_mm;
      values.push_back(
          sample(increment, {centre.x + distance * std::cos(angle), centre.y + distance * std::sin(angle)}));
    }
    if (const double mean = stats::mean(values); mean > best) {
      best = mean;
      best_angle = angle;
    }
  }
  return best_angle;
}

Image smoothed(const Image& increment) { return without_rim(blur(increment, kNoiseBlurNodes)); }

NeckCore core_of(Region nodes, const Image& increment, double pitch_mm) {
  const Spot centre = centroid(increment, nodes);
  return {std::move(nodes), centre, band_angle(increment, centre, pitch_mm)};
}

}  // namespace

int core_node_count(double pitch_mm) {
  return std::max(3, static_cast<int>(std::lround(kCoreAreaMm2 / (pitch_mm * pitch_mm))));
}

NeckCore find_core(const Image& increment, double pitch_mm) {
  // The median filter keeps outliers from being seeds, but also lowers a neck where it is sharpest. So the highest
  // seed may not grow into the fastest patch, and several are tried.
  constexpr int kMostSeeds = 24;
  constexpr double kSeedsApartMm = 2;
  constexpr float kLeastShareOfHighest = 0.6F;
  Image seeds = despeckled(increment);
  int seed = highest_pixel(seeds);
  if (seed < 0) return {};
  const Image smooth = smoothed(increment);
  const float least = kLeastShareOfHighest * seeds[seed];
  const int count = core_node_count(pitch_mm);
  Region fastest = grow_region(smooth, seed, count);
  // A patch with too few nodes loses to any complete patch.
  const auto rate_of = [&](const Region& nodes) {
    return std::ssize(nodes) == count ? mean_over(smooth, nodes) : -HUGE_VAL;
  };
  for (int tried = 1; tried < kMostSeeds; ++tried) {
    for (const int node : disc(seeds, seeds.spot(seed), kSeedsApartMm / pitch_mm)) seeds[node] = NAN;
    seed = highest_pixel(seeds);
    if (seed < 0 || seeds[seed] < least) break;
    if (Region nodes = grow_region(smooth, seed, count); rate_of(nodes) > rate_of(fastest))
      fastest = std::move(nodes);
  }
  return core_of(std::move(fastest), increment, pitch_mm);
}

NeckCore find_thinned_core(const Image& increment, const Image& thinning, double pitch_mm) {
  const float least = std::max(stats::percentile(thinning.values, 75), stats::percentile(thinning.values, 100) / 2);
  Image candidates = increment;
  for (int node = 0; node < candidates.size(); ++node) {
    if (thinning[node] < least) candidates[node] = 0;
  }
  const Region nodes = find_core(candidates, pitch_mm).nodes;
  return nodes.empty() ? NeckCore() : core_from(nodes.front(), increment, pitch_mm);
}

NeckCore along_its_groove(NeckCore core, Image increment, const Image& thinning, double pitch_mm) {
  constexpr double kClearlyDeeper = 1.5;
  const OnsetRule rule;
  const double reach = rule.near_mm / pitch_mm;
  const int deepest = std::ranges::max(core.nodes, {}, [&](int node) { return thinning[node]; });
  const auto band_at = [&](double angle_rad) {
    return NeckCore{.centre = thinning.spot(deepest), .angle_rad = angle_rad};
  };
  const auto depth_across = [&](const NeckCore& band) {
    return thinning[deepest] -
           (sample(thinning, band.beside(0, -reach)) + sample(thinning, band.beside(0, reach))) / 2;
  };
  const NeckCore groove = band_at(band_angle(thinning, thinning.spot(deepest), pitch_mm));
  const double depth = depth_across(groove);
  if (!(depth > rule.depth_percent / 100 && depth > kClearlyDeeper * depth_across(band_at(core.angle_rad))))
    return core;
  for (int node = 0; node < increment.size(); ++node) {
    if (std::abs(groove.across(increment.spot(node))) > reach / 2) increment[node] *= 0;
  }
  core = core_from(deepest, increment, pitch_mm);
  core.angle_rad = groove.angle_rad;
  return core;
}

NeckCore core_from(int seed, const Image& increment, double pitch_mm) {
  return core_of(grow_region(smoothed(increment), seed, core_node_count(pitch_mm)), increment, pitch_mm);
}

}  // namespace neckline::forming
