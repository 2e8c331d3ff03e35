#pragma once

// One cross section of `iso`: where its fit windows lie, and the inverse parabolas through them.

#include <array>
#include <string>
#include <vector>

#include "io/settings.h"
#include "stats/curves.h"

namespace neckline::forming {

/// Strain along a line across the neck, by arc length on the deformed sheet, and what `iso` fits to it.
struct Section {
  std::vector<double> distance_mm, major, thinning;
  io::SectionSettings by_hand;
  /// Why it does not count; empty if it does.
  std::string refusal;
  /// What is doubtful about it, although it counts.
  std::vector<std::string> doubts;
  double crack_mm = NAN;
  /// The window ends, from left to right. A refused section may also have windows and a fit.
  std::array<double, 4> windows_mm{NAN, NAN, NAN, NAN};
  /// The parabolas through the reciprocals of the strains.
  stats::Parabola major_fit, thinning_fit;

  [[nodiscard]] double limit_major() const { return 1 / major_fit.at(crack_mm); }
  [[nodiscard]] double limit_minor() const { return 1 / thinning_fit.at(crack_mm) - limit_major(); }
};

/// Fits the section, whose `distance_mm`, `major` and `thinning` are given on a grid of 1 mm with the crack near 0,
/// and fills in the rest. `window_scale` stretches the windows that are not set by hand.
void fit_section(Section& section, double window_scale = 1);

}  // namespace neckline::forming
