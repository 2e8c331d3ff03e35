#pragma once

#include "forming/methods/loaded_model.h"
#include "forming/methods/onset.h"

namespace neckline::forming {

/// The default method. Each frame gives an estimate of the strain since the onset. The answer is the onset that
/// fits all estimates best, unless the neck is too deep before that, or a check fails.
Onset network_onset(const Specimen& specimen, const LoadedModel& model);

/// One score per frame. Averaging over mirror images reduces noise, and gives a mirrored specimen the same score.
std::vector<double> mirrored_scores(const LoadedModel& model, std::span<const nn::Frame> frames);

}  // namespace neckline::forming
