#pragma once

#include "forming/part/part.h"

namespace neckline::forming {

/// The connected places that are not safe, the worst first, without their paths. Elements are connected by a shared
/// node, and points without a mesh to their nearest neighbours. A point without a position stands alone.
std::vector<Part::HotSpot> hot_spots_of(const Part& part);

}  // namespace neckline::forming
