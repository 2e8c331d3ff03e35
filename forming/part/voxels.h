#pragma once

#include <functional>

#include "io/stage_source.h"

namespace neckline::forming {

/// Places on a surface, sorted into small cubes.
struct Voxels {
  /// Gives each place a group of its own if there are no more than `most`. Otherwise the cubes are so large that no
  /// more than `most` of them hold a place.
  Voxels(int places, const std::function<io::Point(int)>& place_of, int most);

  /// For each place, counted from 0; -1 for a place that is lost.
  std::vector<int> group;
  int groups = 0;
};

}  // namespace neckline::forming
