#pragma once

#include <mutex>

#include "io/dic/point_matcher.h"

namespace neckline::io {

/// Adds up displacements that are steps from one image to the next. It keeps a bounded number of earlier sums, so
/// that any stage can be asked for, and from several threads.
class StepSum {
 public:
  /// Keeps references to its last two arguments. `on_grid` means that the rows are fixed in space.
  StepSum(std::function<PointTable(int stage)> read, bool on_grid, const Geometry& geometry,
          const PointMatcher& matcher);

  /// The positions of the matcher's points. A point that lacks a step is lost in that stage. It stays lost unless
  /// its neighbours have that step.
  [[nodiscard]] std::vector<Vector> places_at(int stage);

 private:
  struct Sum {
    std::vector<Vector> places;
    std::vector<bool> measured;
  };

  void add_step(int stage, Sum& sum) const;
  void keep(int stage, const Sum& sum);

  std::function<PointTable(int stage)> read_;
  bool on_grid_;
  const Geometry& geometry_;
  const PointMatcher& matcher_;
  std::mutex mutex_;
  /// By stage: the newest, and every `stride_`th.
  std::map<int, Sum> sums_;
  int stride_ = 1;
};

}  // namespace neckline::io
