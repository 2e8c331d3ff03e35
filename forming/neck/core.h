#pragma once

#include <vector>

#include "forming/field/strain_path.h"

namespace neckline::forming {

inline constexpr double kCoreAreaMm2 = 4.5;
/// The Gaussian that takes the noise out of an increment, and keeps a neck.
inline constexpr double kNoiseBlurNodes = 0.6;

/// The patch of sheet that thins fastest, as fixed material points.
struct NeckCore {
  Region nodes;
  Spot centre;
  /// Direction of the band on the grid.
  double angle_rad = 0;

  /// The spot at these distances from the centre, in nodes.
  [[nodiscard]] Spot beside(double along, double across) const {
    const double cosine = std::cos(angle_rad), sine = std::sin(angle_rad);
    return {centre.x + along * cosine - across * sine, centre.y + along * sine + across * cosine};
  }
  /// How far along the centre line, in nodes.
  [[nodiscard]] double along(Spot spot) const {
    return (spot.x - centre.x) * std::cos(angle_rad) + (spot.y - centre.y) * std::sin(angle_rad);
  }
  /// How far from it.
  [[nodiscard]] double across(Spot spot) const {
    return (spot.y - centre.y) * std::cos(angle_rad) - (spot.x - centre.x) * std::sin(angle_rad);
  }
};

/// Nodes that make up the core's area on a grid of this pitch.
int core_node_count(double pitch_mm);

/// The connected `kCoreAreaMm2` that thin most in `increment`. The search does not start at single outliers or on
/// the rim, where DIC is least reliable. The core has no nodes if the image is all rim.
NeckCore find_core(const Image& increment, double pitch_mm);
/// Loose sheet wrinkles, and sheet bends at the punch. For a moment, both look like faster thinning than a neck's.
/// So the core must start in the field's thinnest quarter, with at least half its greatest `thinning`.
NeckCore find_thinned_core(const Image& increment, const Image& thinning, double pitch_mm);
/// A false match or a wrinkle can give one increment any direction. So a core that lies across a deep groove in
/// `thinning` is found again within that groove.
NeckCore along_its_groove(NeckCore core, Image increment, const Image& thinning, double pitch_mm);
/// The fastest core that contains the node `seed`.
NeckCore core_from(int seed, const Image& increment, double pitch_mm);

}  // namespace neckline::forming
