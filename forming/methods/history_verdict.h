#pragma once

#include "forming/methods/onset.h"

namespace neckline::forming {

/// The answer if a history shows no neck to date.
std::optional<Onset> refuse_without_neck(const NeckHistory& history);

}  // namespace neckline::forming
