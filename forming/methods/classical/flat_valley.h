#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

inline constexpr double kValleyHalfWidthMm = 1;

/// Martínez-Donaire and others (2014): across the neck, the surface turns from convex through flat to a valley, and
/// onset is the flat moment. Its curvature is taken within `half_width_mm`, undeformed.
Onset flat_valley(const Specimen& specimen, double half_width_mm = kValleyHalfWidthMm);

}  // namespace neckline::forming
