#pragma once

#include <span>

#include "engine/base/instruction_set.h"
#include "forming/field/image.h"

namespace neckline::forming {

/// Does `sample` at many spots, with bit-identical results.
using SamplingKernel = void(const Image& image, std::span<const double> xs, std::span<const double> ys,
                            std::span<float> values);

SamplingKernel* sampling_kernel(InstructionSet set);

}  // namespace neckline::forming
