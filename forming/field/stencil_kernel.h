#pragma once

// From the points around each node to the dot products of the sheet's tangents there.

#include <span>
#include <vector>

#include "engine/base/instruction_set.h"
#include "io/stage_source.h"
#include "io/stretch.h"

namespace neckline::forming {

struct Stencil {
  /// One point's share in a node's value and slopes.
  struct Tap {
    int point;
    float value, slope_x, slope_y;
  };

  std::vector<Tap> taps;
  io::Gram undeformed;
};

/// NaN for a stencil that has no taps, or whose point is NaN.
using StencilKernel = void(std::span<const Stencil> stencils, std::span<const io::Point> positions,
                           std::span<io::Gram> grams);

StencilKernel* stencil_kernel(InstructionSet set);

}  // namespace neckline::forming
