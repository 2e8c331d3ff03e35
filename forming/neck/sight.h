#pragma once

#include <optional>

#include "forming/field/field_sequence.h"
#include "forming/neck/flanks.h"

namespace neckline::forming {

/// The stage from which a hole in the field hides the neck to the end, if one does: the sheet at its rim thins
/// about as fast as the core, so a faster place may lie within; or it takes much of a flank.
std::optional<int> blind_from(const FieldSequence& fields, const Neck& neck, const OnsetRule& rule);

}  // namespace neckline::forming
