#include "forming/field/strain_path.h"

#include <algorithm>
#include <utility>

#include "stats/summary.h"

namespace neckline::forming {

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

StraightPart straight_part(const StrainPath& path, double limit_major) {
  constexpr double kTo = 0.7, kLatest = 0.9, kLeastShare = 0.15;
  constexpr int kSamples = 32;
  if (path.major.size() < 3 || std::ranges::any_of(path.major, [](double major) { return std::isnan(major); }))
    return {};
  // The first step may span most of the test.
  const std::vector<double> monotone_major = stats::isotonic(path.major);
  const double from = std::max(kStraightPartFrom * limit_major, monotone_major[1]),
               to = std::min(
                   {from + (kTo - kStraightPartFrom) * limit_major, kLatest * limit_major, monotone_major.back()});
  if (!(to - from > kLeastShare * limit_major)) return {};
  std::vector<double> major, minor;
  for (int sample = 0; sample < kSamples; ++sample) {
    major.push_back(std::lerp(from, to, sample / (kSamples - 1.0)));
    minor.push_back(stats::interpolate(path.minor, stats::index_reaching(monotone_major, major.back())));
  }
  const stats::Line line = stats::fit_line(major, minor);
  if (monotone_major[1] <= kStraightPartFrom * limit_major) return {line.slope, line.intercept};
  // In a later part the path has begun to turn. So the straight part's slope lies between this slope and that of
  // the line from the origin.
  return {std::lerp(line.slope, minor.back() / to,
                    std::min((from / limit_major - kStraightPartFrom) / (kTo - kStraightPartFrom), 1.0) / 2)};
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
  Fields::Field next = fields.filled(0);
  for (int stage = 0; stage <= fields.last(); ++stage) {
    const Fields::Field field = stage < fields.last() ? std::exchange(next, fields.filled(stage + 1)) : next;
    double major = 0, minor = 0, total = 0;
    for (const int node : nodes) {
      // The processor cannot predict reads of a few nodes from each stage, so they are prefetched.
      __builtin_prefetch(&next->major.values[node]);
      __builtin_prefetch(&next->minor.values[node]);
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
