// The memory of a long test in progress. `neckline bench` times its stages.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>

#include "engine/cpu/cpu_backend.h"
#include "forming/methods/network/follower.h"
#include "tests/support/motion.h"

namespace neckline::bench {
namespace {

/// 10,000 stages of 7,381 points, in which a strip necks. The heap is read after 5,000 of them and at the end.
void live(benchmark::State& state) {
  constexpr int kStages = 10'000;
  const testing::Motion strip(
      kStages,
      [](double x, double y, int stage) {
        const double even = std::exp(1e-4 * std::min(stage, 9000)), late = std::max(stage - 9000, 0);
        return testing::point(2 * even * (x + 3e-4 * late * std::erf(x / 0.7)), 2 * y);
      },
      0.25);
  ThreadPool pool(2);
  engine::CpuBackend backend(pool);
  const forming::LoadedModel model(backend, nn::load_model(NECKLINE_SOURCE_DIR "/weights/network.safetensors"),
                                   forming::kRateRecipe);
  forming::Follower test(model, strip.recording().reference, 1.2);
  const auto heap_mib = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / (1 << 20); };
  int stage = 0;
  for ([[maybe_unused]] const auto round : state) {
    state.counters["neck_stage"] = static_cast<double>(test.push(strip.read(stage++)).neck_stage);
    benchmark::DoNotOptimize(test.probability());
    if (stage == kStages / 2) state.counters["MiB_halfway"] = heap_mib();
  }
  state.counters["MiB_at_end"] = heap_mib();
}
BENCHMARK(live)->Iterations(10'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace neckline::bench
