#pragma once

#include "engine/base/instruction_set.h"
#include "engine/base/thread_pool.h"

namespace neckline::engine {

/// Multiplications per second, each with its addition, of our fp32 matrix kernel on all threads, on blocks that
/// stay in the first-level cache. The best of several tries, which take a moment together.
double measure_peak(ThreadPool& pool, InstructionSet set = best_instruction_set());

}  // namespace neckline::engine
