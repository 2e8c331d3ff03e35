#pragma once

// Cross sections, after second-hand descriptions of ISO 12004-2. This is no claim of compliance with it.

#include "forming/methods/onset.h"

namespace neckline::forming {

/// Strain along a line across the neck, by arc length on the deformed sheet, and what `iso` fits to it.
struct Section {
  std::vector<double> distance_mm, major, thinning;
  /// Why it could not be fitted; empty if it was.
  std::string refusal;
  double crack_mm = NAN;
  /// From left to right.
  std::array<double, 4> windows_mm{NAN, NAN, NAN, NAN};
  /// Of the strains' reciprocals.
  stats::Parabola major_fit, thinning_fit;

  [[nodiscard]] double limit_major() const { return 1 / major_fit.at(crack_mm); }
};

/// Fits the section, whose `distance_mm`, `major` and `thinning` are given on a grid of 1 mm with the crack near 0.
/// Fills in the rest, or else `refusal`. `window_scale` stretches the fit windows.
void fit_section(Section& section, double window_scale = 1);

/// Five of them, 2 mm apart, at the last stage before the crack, each fitted if it can be.
std::vector<Section> iso_sections(const Specimen& specimen);

/// Their mean.
Onset iso(const Specimen& specimen);

}  // namespace neckline::forming
