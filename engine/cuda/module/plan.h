#pragma once

#include "engine/cuda/device.h"
#include "engine/cuda/module/descriptor.h"

namespace neckline::engine::cuda {

/// Whether an engine with these notes repeats to the bit and keeps the digits that `precision` promises.
bool acceptable(std::span<const cudnnBackendNumericalNote_t> notes, const Convolution& convolution);

/// The GPU to plan for: a handle on a real one, or cuDNN's description of one that need not be there.
using Target = std::variant<cudnnHandle_t, Descriptor>;

struct Plan {
  Descriptor descriptor;
  std::size_t workspace_bytes;
};

/// From the first acceptable engine that works. The order is that of cuDNN's heuristics and never of a timing,
/// which could pick other engines, and so other bits, from run to run.
std::optional<Plan> make_plan(const Convolution& convolution, const Target& target);

}  // namespace neckline::engine::cuda
