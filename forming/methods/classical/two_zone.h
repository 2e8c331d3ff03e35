#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// After Zhang and others (2021): a small zone thins in step with a larger one around it until it necks. Onset is
/// where lines through the early and the late pairs of their thinning meet.
Onset two_zone(const Specimen& specimen, double window_mm = kWindowMm);

}  // namespace neckline::forming
