#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// The area connected with the core that thins, just before the crack, at 0.55 or more of the highest rates.
Region necking_zone(const Specimen& specimen);

/// Volk and Hora (2011): onset is where lines through the stable and the unstable thinning rates meet. It takes for
/// granted that there is a neck.
Onset line_fit(const Specimen& specimen, double window_mm = kWindowMm);

/// The same for one point, which must be in the neck: without a field, nothing can check that.
Onset line_fit(const NeckHistory& history, double window_mm = kWindowMm);

}  // namespace neckline::forming
