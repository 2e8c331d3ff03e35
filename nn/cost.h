#pragma once

#include "nn/siamese_unet.h"

namespace neckline::nn {

/// Those of the CPU's matrix products for one frame of a batch, through encoder and decoder.
double multiplications_for(const Architecture& architecture);

/// What a training pair costs: two frames through the encoder and one through the decoder, in three directions.
inline constexpr double kFramesPerPair = 4.5;

}  // namespace neckline::nn
