#pragma once

// Cross sections, after second-hand descriptions of ISO 12004-2. This is no claim of compliance with it.

#include "forming/methods/classical/iso_section.h"
#include "forming/methods/onset.h"

namespace neckline::forming {

/// Five sections, 2 mm apart unless moved by hand, at the last stage before the crack, each fitted if it can be.
std::vector<Section> iso_sections(const Specimen& specimen);

/// The limit is the mean of those sections.
Onset iso(const Specimen& specimen);

}  // namespace neckline::forming
