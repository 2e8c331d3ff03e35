#include "forming/field/outliers.h"

#include <algorithm>

#include "forming/field/thresholds.h"

namespace neckline::forming {
namespace {

/// The squared distance of `point` from the midpoint of `a` and `b`.
float off_midpoint(const io::Point& point, const io::Point& a, const io::Point& b) {
  float sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float off = ((a[axis] - point[axis]) + (b[axis] - point[axis])) / 2;
    sum += off * off;
  }
  return sum;
}

}  // namespace

void OutlierTest::add_point(std::span<const io::Point> undeformed, std::span<const int, kNeighbours> neighbours) {
  // A share of the distance to a neighbour. Even when stretched threefold, it must stay below the outlier limit.
  constexpr float kMostOff = 0.025F;
  const io::Point& point = undeformed[pairs_.size()];
  Pairs& pairs = pairs_.emplace_back();
  for (int i = 0; i < kNeighbours; ++i) {
    const io::Point& a = undeformed[neighbours[i]];
    const float most = kMostOff * kMostOff * off_midpoint(point, a, a);
    for (int j = i + 1; j < kNeighbours && pairs.count < std::ssize(pairs.ends); ++j) {
      if (off_midpoint(point, a, undeformed[neighbours[j]]) < most)
        pairs.ends[pairs.count++] = {neighbours[i], neighbours[j]};
    }
  }
}

int OutlierTest::drop(std::span<const io::Point> positions, double spacing, std::vector<char>& valid) const {
  constexpr int kLeastPairs = 3;
  const auto least = static_cast<float>(std::pow(kOutlierDistance * spacing, 2));
  std::vector<std::size_t> outliers;
  for (std::size_t point = 0; point < pairs_.size(); ++point) {
    if (valid[point] == 0) continue;
    float nearest = HUGE_VALF, farthest = 0;
    int seen = 0;
    for (int i = 0; i < pairs_[point].count && nearest > least; ++i) {
      const auto [a, b] = pairs_[point].ends[i];
      if (valid[a] == 0 || valid[b] == 0) continue;
      const float off = off_midpoint(positions[point], positions[a], positions[b]);
      nearest = std::min(nearest, off);
      farthest = std::max(farthest, off);
      ++seen;
    }
    if (seen >= kLeastPairs && nearest > std::max<double>(least, kOutlierEvenness * kOutlierEvenness * farthest))
      outliers.push_back(point);
  }
  for (const std::size_t point : outliers) valid[point] = 0;
  return static_cast<int>(outliers.size());
}

}  // namespace neckline::forming
