#pragma once

// From the strains that the cameras see on a dome to those that a solver has.

#include "forming/flc/record.h"

namespace neckline::forming {

/// The cameras see the `outer` surface. A shell solver checks the `mid` surface against its limit. `flat` is the
/// mid-surface of a sheet without the biaxial start that a punch causes.
enum class Surface : std::uint8_t { outer, mid, flat };

/// One of the specimen's limits, on that surface. The mid-surface needs the curvature, and the flat sheet needs the
/// early stages. Without them there is none.
std::optional<Limit> on_surface(Surface surface, const Limit& outer, const SpecimenRecord& record);

}  // namespace neckline::forming
