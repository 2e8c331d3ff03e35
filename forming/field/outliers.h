#pragma once

// Finds points that were matched to the wrong place.
//
// A point lies about midway between any two neighbours on opposite sides of it. A neck or a wrinkle moves it off
// that midpoint too, but only for the pairs across the band. A false match does so for every pair.

#include <array>
#include <span>
#include <vector>

#include "io/stage_source.h"

namespace neckline::forming {

class OutlierTest {
 public:
  static constexpr int kNeighbours = 8;

  /// Call this for each point in turn, with its nearest neighbours.
  void add_point(std::span<const io::Point> undeformed, std::span<const int, kNeighbours> neighbours);

  /// Marks the outliers as not `valid`, and counts them. A point on the rim has too few pairs to be tested.
  int drop(std::span<const io::Point> positions, double spacing, std::vector<char>& valid) const;

 private:
  struct Pairs {
    int count = 0;
    std::array<std::array<int, 2>, kNeighbours / 2> ends{};
  };
  std::vector<Pairs> pairs_;
};

}  // namespace neckline::forming
