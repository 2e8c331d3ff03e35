#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// After Wang and others (2014): the neck sinks below the dome that the sheet beside it forms. Onset is where lines
/// through the early and the late depths meet.
Onset height_difference(const Specimen& specimen, double window_mm = kWindowMm);

}  // namespace neckline::forming
