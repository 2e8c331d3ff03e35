#include "forming/study/live_latency.h"

#include <chrono>

#include "forming/methods/network/follower.h"

namespace neckline::forming {
namespace {

/// 60 x 30 mm at first. `done` runs from 0 to 1.
io::Stage stretched_strip(double done) {
  const double even = std::exp(std::min(done, 0.9)), in_band = 6 * std::max(done - 0.9, 0.0);
  io::Stage stage;
  for (int row = -30; row <= 30; ++row) {
    for (int column = -60; column <= 60; ++column) {
      const double x = 0.5 * column;
      stage.position.push_back(
          {static_cast<float>(even * (x + in_band * std::erf(x / 1.4))), 0.5F * static_cast<float>(row), 0});
    }
  }
  return stage;
}

}  // namespace

std::vector<float> live_latencies_ms(const LoadedModel& model) {
  constexpr int kStages = 1000;
  Follower test(model, stretched_strip(0).position, 1.2);
  std::vector<float> milliseconds;
  for (int index = 1; index <= kStages; ++index) {
    const io::Stage stage = stretched_strip(static_cast<double>(index) / kStages);
    const auto start = std::chrono::steady_clock::now();
    test.push(stage);
    static_cast<void>(test.probability());
    const std::chrono::duration<float, std::milli> took = std::chrono::steady_clock::now() - start;
    milliseconds.push_back(took.count());
  }
  return milliseconds;
}

}  // namespace neckline::forming
