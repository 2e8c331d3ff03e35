#pragma once

#include <vector>

#include "forming/field/strain_path.h"

namespace neckline::forming {

inline constexpr double kCoreAreaMm2 = 4.5;
/// The point spacing at which the onset is defined.
inline constexpr double kReferencePitchMm = 0.55;

/// The definition of the onset, in the spirit of Marciniak and Kuczynski: the moment from which the sheet `near` to
/// `far` initial thicknesses beside the core thins at under `ratio` of the core's rate. Distances are undeformed.
struct OnsetRule {
  double near = 2, far = 3, ratio = 0.1;
};

/// The patch of sheet that thins fastest, as fixed material points.
struct NeckCore {
  Region nodes;
  Spot centre;
  /// Direction of the band on the grid.
  double angle_rad = 0;

  /// From the centre, in nodes.
  [[nodiscard]] Spot beside(double along, double across) const {
    const double cosine = std::cos(angle_rad), sine = std::sin(angle_rad);
    return {centre.x + along * cosine - across * sine, centre.y + along * sine + across * cosine};
  }
};

/// Nodes that make up the core's area on a grid of this pitch.
int core_node_count(double pitch_mm);

/// The connected `kCoreAreaMm2` that thin most in `increment`. Single outliers and the rim, where DIC is least
/// reliable, cannot start it. It has no nodes if the image has no inside.
NeckCore find_core(const Image& increment, double pitch_mm);
/// The same among those that hold the node `seed`.
NeckCore core_from(int seed, const Image& increment, double pitch_mm);

/// Places from `near_mm` to `far_mm` to either side of the core's centre line, on the grid of `like`.
std::vector<Spot> flank_spots(const Image& like, const NeckCore& core, double pitch_mm, double near_mm,
                              double far_mm);

/// The mean of `increment` there, as a share of its mean in the core. Near 1 while the sheet strains evenly, near 0
/// in a local neck.
double flank_ratio(const Image& increment, const NeckCore& core, double pitch_mm, double near_mm, double far_mm);

}  // namespace neckline::forming
