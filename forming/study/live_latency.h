#pragma once

#include "forming/methods/loaded_model.h"

namespace neckline::forming {

/// How long each stage of a test in progress takes, with its probability map. The test is made by formula: a strip
/// of 7,381 points that stretches evenly, and necks in the last tenth of its 1,000 stages.
std::vector<float> live_latencies_ms(const LoadedModel& model);

}  // namespace neckline::forming
