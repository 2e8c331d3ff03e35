#pragma once

#include <span>

#include "engine/base/instruction_set.h"

namespace neckline::stats {

/// `percentile`, by a quickselect that compares whole vectors and so mispredicts no branch. Overwrites `values`.
using PercentileKernel = float(std::span<float> values, double percent);

PercentileKernel* percentile_kernel(InstructionSet set);

}  // namespace neckline::stats
