// Each layer shape of the paper's network in each direction, at a batch of 32, on all cores.
// GFLOP/s counts the direct method's operations, so Winograd's can pass the peak.

#include <benchmark/benchmark.h>

#include <chrono>
#include <set>

#include "engine/base/text.h"
#include "engine/cpu/cpu_backend.h"
#include "engine/cpu/peak.h"
#include "nn/siamese_unet.h"
#include "tests/support/numbers.h"

namespace neckline::bench {
namespace {

using namespace engine;
using Clock = std::chrono::steady_clock;

enum class Pass : std::uint8_t { forward, one_frame, weight_gradient, both_gradients };
constexpr std::array kPassNames{"forward", "one_frame", "weight_gradient", "both_gradients"};

void time_layer(benchmark::State& state, const Shape& weight_shape, int side, Pass pass) {
  const bool conv = weight_shape.size() == 4;
  const int inputs = weight_shape[conv ? 2 : 1], outputs = weight_shape[conv ? 3 : 0];
  const int items = pass == Pass::one_frame ? 1 : 32;
  ThreadPool pool;
  static const double peak = 2 * measure_peak(pool);
  CpuBackend backend(pool);
  const auto filled = [&](const Shape& shape) {
    const std::vector<float> some = testing::normal_values(1009, Random(1));
    std::vector<float> values(element_count(shape));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = some[i % some.size()];
    return backend.upload(shape, values);
  };
  const auto batch = [&](int channels) {
    return filled(conv ? Shape{items, side, side, channels} : Shape{items, channels});
  };
  const Tensor x = batch(inputs), dy = batch(outputs), weight = filled(weight_shape), bias = filled({outputs});
  if (pass == Pass::one_frame) backend.freeze(weight);
  const auto run = [&] {
    if (pass <= Pass::one_frame) {
      (backend.*(conv ? &Backend::conv : &Backend::dense))(x, weight, bias, Activation::relu);
    } else {
      (backend.*(conv ? &Backend::conv_backward : &Backend::dense_backward))(x, weight, dy,
                                                                             pass == Pass::both_gradients);
    }
  };
  run();
  const auto start = Clock::now();
  for ([[maybe_unused]] const auto round : state) run();
  const double seconds =
      std::chrono::duration<double>(Clock::now() - start).count() / static_cast<double>(state.iterations());
  const double flop = 2.0 * static_cast<double>(weight.size()) * items * (conv ? side * side : 1) *
                      (pass == Pass::both_gradients ? 2 : 1);
  state.counters["GFLOP/s"] = flop / seconds / 1e9;
  state.counters["of_peak"] = flop / seconds / peak;
}

[[maybe_unused]] const bool registered = [] {
  std::set<std::string> seen;
  for (const auto [width, input_side] : {nn::Architecture{}, {16, 72}, {16, 24}}) {
    for (const auto& [name, shape, side] : nn::parameters_of({width, input_side})) {
      if (shape.size() == 1) continue;
      const std::string layer = shape.size() == 4
                                    ? text("width{}/conv/{}x{}/{}to{}", width, side, side, shape[2], shape[3])
                                    : text("width{}/dense/{}to{}", width, shape[1], shape[0]);
      if (!seen.insert(layer).second) continue;
      for (const Pass pass : {Pass::forward, Pass::one_frame, Pass::weight_gradient, Pass::both_gradients}) {
        benchmark::RegisterBenchmark(text("{}/{}", layer, kPassNames[static_cast<int>(pass)]).c_str(), time_layer,
                                     shape, side, pass)
            ->UseRealTime()
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
  return true;
}();

}  // namespace
}  // namespace neckline::bench
