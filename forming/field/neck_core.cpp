#include "forming/field/neck_core.h"

#include <algorithm>
#include <numbers>

#include "forming/field/region.h"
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

Image smoothed(const Image& increment) { return without_rim(blur(increment, 0.6)); }

NeckCore core_of(Region nodes, const Image& increment, double pitch_mm) {
  const Spot centre = centroid(increment, nodes);
  return {std::move(nodes), centre, band_angle(increment, centre, pitch_mm)};
}

void bridge_gaps(std::vector<double>& values) {
  int before = -1;
  for (int stage = 0; stage < std::ssize(values); ++stage) {
    if (std::isnan(values[stage])) continue;
    for (int gap = before + 1; gap < stage; ++gap) {
      values[gap] = before < 0 ? values[stage]
                               : std::lerp(values[before], values[stage],
                                           static_cast<double>(gap - before) / (stage - before));
    }
    before = stage;
  }
  if (before >= 0) std::fill(values.begin() + before, values.end(), values[before]);
}

}  // namespace

int core_node_count(double pitch_mm) {
  return std::max(3, static_cast<int>(std::lround(kCoreAreaMm2 / (pitch_mm * pitch_mm))));
}

NeckCore find_core(const Image& increment, double pitch_mm) {
  // The median that keeps outliers from being seeds also lowers a neck most where it is sharpest, so the highest
  // seed need not grow into the fastest patch.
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
  // A patch that is not whole loses to any that is.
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

NeckCore core_from(int seed, const Image& increment, double pitch_mm) {
  return core_of(grow_region(smoothed(increment), seed, core_node_count(pitch_mm)), increment, pitch_mm);
}

std::vector<Spot> flank_spots(const Image& like, const NeckCore& core, double pitch_mm, double near_mm,
                              double far_mm) {
  constexpr int kDistances = 5;
  std::vector<Spot> spots;
  for (const int node : core.nodes) {
    const Spot spot = like.spot(node);
    const double along =
        (spot.x - core.centre.x) * std::cos(core.angle_rad) + (spot.y - core.centre.y) * std::sin(core.angle_rad);
    for (int step = 0; step < kDistances; ++step) {
      const double distance = std::lerp(near_mm, far_mm, step / (kDistances - 1.0)) / pitch_mm;
      for (const double across : {-distance, distance}) spots.push_back(core.beside(along, across));
    }
  }
  return spots;
}

double flank_ratio(const Image& increment, const NeckCore& core, double pitch_mm, double near_mm, double far_mm) {
  std::vector<double> flanks;
  for (const Spot spot : flank_spots(increment, core, pitch_mm, near_mm, far_mm))
    flanks.push_back(sample(increment, spot));
  const double inside = mean_over(increment, core.nodes);
  return inside > 0 ? stats::mean(flanks) / inside : NAN;
}

Image weights_at(const Image& like, const std::vector<Spot>& spots) {
  Image weights(like.width, like.height, 0);
  for (const auto [x, y] : spots) {
    for (int row = static_cast<int>(y); row < y + 1; ++row) {
      for (int column = static_cast<int>(x); column < x + 1; ++column) {
        if (!std::isnan(like.at(column, row)))
          weights[row * like.width + column] +=
              static_cast<float>((1 - std::abs(x - column)) * (1 - std::abs(y - row)));
      }
    }
  }
  return weights;
}

StrainPath strain_path(const Fields& fields, const Region& region) {
  Image weights(fields.grid().width(), fields.grid().height(), 0);
  for (const int node : region) weights[node] = 1;
  return strain_path(fields, weights);
}

StrainPath strain_path(const Fields& fields, const Image& weights) {
  Region nodes;
  double whole = 0;
  for (int node = 0; node < weights.size(); ++node) {
    if (!(std::abs(weights[node]) > 0)) continue;
    nodes.push_back(node);
    whole += weights[node];
  }
  StrainPath path;
  for (int stage = 0; stage <= fields.last(); ++stage) {
    const Fields::Field field = fields.filled(stage);
    double major = 0, minor = 0, total = 0;
    for (const int node : nodes) {
      if (std::isnan(field->major[node])) continue;
      major += weights[node] * field->major[node];
      minor += weights[node] * field->minor[node];
      total += weights[node];
    }
    path.major.push_back(total > whole / 2 ? major / total : NAN);
    path.minor.push_back(total > whole / 2 ? minor / total : NAN);
  }
  bridge_gaps(path.major);
  bridge_gaps(path.minor);
  return path;
}

}  // namespace neckline::forming
