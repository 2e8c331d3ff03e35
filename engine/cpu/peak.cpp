#include "engine/cpu/peak.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "engine/cpu/kernels.h"

namespace neckline::engine {

double measure_peak(ThreadPool& pool, InstructionSet set) {
  constexpr int kRows = 12, kColumns = 64, kDepth = 64, kRepeats = 20'000;
  MultiplyKernel* multiply = multiply_kernel(set);
  double best = 0;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    pool.for_each(pool.size(), [&](int, int) {
      alignas(64) std::array<float, std::size_t{kDepth} * kColumns> factors{}, sums{};
      for (int repeat = 0; repeat < kRepeats; ++repeat)
        multiply(
            {kRows, kColumns, kDepth, factors.data(), kDepth, 1, factors.data(), kColumns, sums.data(), kColumns});
    });
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    best = std::max(best, 1.0 * kRows * kColumns * kDepth * kRepeats * pool.size() / took.count());
  }
  return best;
}

}  // namespace neckline::engine
