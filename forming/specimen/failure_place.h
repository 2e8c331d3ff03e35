#pragma once

// Faults of a test that keep it out of every curve, whatever the methods say. Each gives its reason, or nothing.

#include "forming/specimen/specimen.h"

namespace neckline::forming {

/// On a punch with too much friction the sheet fails on the flank, along another strain path.
std::string off_the_apex(const Specimen& specimen);

/// Failure that starts at a cut edge shows the quality of the edge, not the limit of the sheet.
std::string at_the_edge(const Specimen& specimen);

}  // namespace neckline::forming
