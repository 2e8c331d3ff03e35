#pragma once

#include "forming/methods/loaded_model.h"
#include "forming/methods/onset.h"

namespace neckline::forming {

/// The default method. Each frame tells how far the neck has come since its onset, and the strain that fits all of
/// them best is the answer, unless the neck is too deep before that, or a check objects.
Onset network_onset(const Specimen& specimen, const LoadedModel& model);

/// One per frame. Averaging over the mirror images makes it the same for a mirrored specimen, and steadier.
std::vector<double> mirrored_scores(const LoadedModel& model, std::span<const nn::Frame> frames);

}  // namespace neckline::forming
