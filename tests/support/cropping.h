#pragma once

#include <gmock/gmock.h>

#include "engine/base/random.h"
#include "engine/cpu/cpu_backend.h"
#include "forming/methods/network/network.h"

namespace neckline::testing {

/// The points of a recording that `keeps` accepts by their undeformed place. It is held in memory.
class Cropped final : public io::StageSource {
 public:
  Cropped(const io::StageSource& whole, const std::function<bool(const io::Point&)>& keeps) {
    recording_ = whole.recording();
    recording_.ids.clear();
    const auto kept = [&](const std::vector<io::Point>& points) {
      std::vector<io::Point> some;
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (keeps(whole.recording().reference[i])) some.push_back(points[i]);
      }
      return some;
    };
    recording_.reference = kept(whole.recording().reference);
    for (int stage = 0; stage < recording_.stages; ++stage) stages_.push_back({kept(whole.read(stage).position)});
  }

  [[nodiscard]] io::Stage read(int stage) const override { return stages_.at(stage); }

 private:
  std::vector<io::Stage> stages_;
};

/// Cuts the field to random rectangles that keep the neck and its flanks in view.
inline void expect_cropping_to_change_nothing(const io::StageSource& source, const io::Settings& settings,
                                              int crops) {
  using namespace forming;
  ThreadPool pool(1);
  engine::CpuBackend backend(pool);
  const LoadedModel model(backend, nn::load_model(NECKLINE_SOURCE_DIR "/weights/network.safetensors"), kRateRecipe);
  const auto all = std::make_shared<Cropped>(source, [](const io::Point&) { return true; });
  const Specimen whole(all, settings);
  const double limit = network_onset(whole, model).limit.major;
  const std::array<double, 3> neck = whole.fields.grid().position_of(whole.core.centre);
  Random random(crops);
  for (int crop = 0; crop < crops; ++crop) {
    std::array<double, 4> reach_mm{};
    for (double& mm : reach_mm) mm = random.uniform(7, 18);
    const auto inside = [&](const io::Point& place) {
      const double x = place[0] - neck[0], y = place[1] - neck[1];
      return x > -reach_mm[0] && x < reach_mm[1] && y > -reach_mm[2] && y < reach_mm[3];
    };
    const Specimen part(std::make_shared<Cropped>(*all, inside), settings);
    EXPECT_NEAR(part.last(), whole.last(), 2) << "crop " << crop;
    EXPECT_NEAR(network_onset(part, model).limit.major, limit, 0.01) << "crop " << crop;
  }
}

}  // namespace neckline::testing
