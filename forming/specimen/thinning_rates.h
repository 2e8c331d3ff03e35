#pragma once

#include "forming/field/strain_path.h"
#include "forming/specimen/timeline.h"

namespace neckline::forming {

/// One value for each step between two stages in which the test ran.
struct ThinningRates {
  /// Of the steps from stage `first` on.
  ThinningRates(const Timeline& timeline, const StrainPath& path, int first);

  /// Replaces each rate that noise cannot explain by the median of its neighbours. Rates that only rise are kept,
  /// except the last, which is compared with the trend before it.
  void replace_outliers();
  /// How many of the last steps, up to two, do not continue those before them.
  [[nodiscard]] int jumping_steps() const;

  /// The middles of the steps.
  std::vector<double> stage, time;
  std::vector<double> rate;
  /// The standard deviation that the path's noise gives each rate.
  std::vector<double> noise;
};

}  // namespace neckline::forming
