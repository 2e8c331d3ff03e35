#pragma once

#include "forming/neck/flanks.h"

namespace neckline::forming {

/// The holes in the last stage that hide the neck. Either the sheet at a hole's rim thins about as fast as the
/// core, so that a faster place may lie inside, or the hole covers much of a flank.
std::vector<Region> holes_hiding(const Neck& neck, const Fields& fields, const OnsetRule& rule);

}  // namespace neckline::forming
