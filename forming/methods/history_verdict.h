#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// Returns the method's answer if a history shows no neck, and otherwise nothing.
std::optional<Onset> refuse_without_neck(const NeckHistory& history);

}  // namespace neckline::forming
