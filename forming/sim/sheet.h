#pragma once

#include <span>
#include <string>

#include "forming/sim/hardening.h"

namespace neckline::forming {

/// A sheet as its data sheet describes it. The x axis of a blank is the rolling direction.
struct Sheet {
  std::string material;
  double thickness_mm = 1;
  double yield_mpa = 200;
  double tensile_mpa = 350;
  /// Exponent of Swift's hardening law.
  double n = 0.2;
  /// Exponent of the strain rate.
  double m = 0.005;
  double r0 = 1, r90 = 1;
  double young_mpa = 210'000;
  /// True thinning at which it cracks.
  double fracture_thinning = 0.6;
  /// Of Barlat and Lian's yield surface: 2 makes it Hill's of 1948, and 8 suits aluminium.
  double yield_exponent = 2;
  /// The relative rise in strength by ageing. From about 0.03 on, the sheet strains in moving bands.
  double ageing = 0;
  /// The share of Voce's law, which saturates, beside Swift's.
  double saturation = 0;
};

inline constexpr double kPoisson = 0.3;

/// Each of the two laws meets the sheet's yield strength, and its tensile strength at the same strain. So
/// `saturation` mainly changes what follows the highest load. Refuses parameters outside the solvers' range.
Hardening hardening_of(const Sheet& sheet);

/// A sheet of Jaremenko et al., Table 1, with the way it was recorded, Table 2.
struct PublishedSheet {
  std::string name;
  Sheet sheet;
  int stages;
  double frame_rate_hz, punch_speed_mm_s;
  /// These are not from the paper: widths and a friction with which the tests give both branches of the curve.
  std::vector<int> widths_mm;
  double friction;
};

std::span<const PublishedSheet> published_sheets();

}  // namespace neckline::forming
