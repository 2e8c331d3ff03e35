#pragma once

#include "engine/cpu/kernels.h"

namespace neckline::engine {

/// Working memory that each thread keeps from layer to layer. Newly allocated memory would often lie in the cache
/// of another core, and fetching it from there can take as long as the layer itself.
class Scratch {
 public:
  Scratch(Backend& backend, int threads) : backend_(backend), threads_(threads) {}

  /// A row of at least `floats` for each thread. It is the same memory as that of earlier calls, unless it must
  /// grow.
  Tensor rows(int floats) {
    if (memory_.empty() || memory_.dim(1) < floats) {
      memory_ = {};
      memory_ = backend_.allocate({threads_, whole_lines(floats)});
    }
    return memory_;
  }

 private:
  Backend& backend_;
  int threads_;
  Tensor memory_;
};

}  // namespace neckline::engine
