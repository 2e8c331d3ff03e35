#include "tests/support/cropping.h"

#include "forming/sim/mishap.h"
#include "forming/sim/simulation.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Cropping, ChangesNeitherTheLastStageNorTheLimitOfASimulatedTest) {
  const Sheet sheet = std::ranges::find(published_sheets(), "DP800", &PublishedSheet::name)->sheet;
  for (const double width_mm : {30, 100}) {
    const auto surface = solve({.sheet = sheet, .rig = {.width_mm = width_mm, .mesh_mm = 1.3}}, Random(34));
    for (int seed = 0; seed < 3; ++seed) {
      SCOPED_TRACE(::testing::Message() << width_mm << " mm, seed " << seed);
      const Camera camera{
          .spacing_mm = 0.5 + 0.1 * seed, .frame_rate_hz = 15, .stages = 70, .angle_rad = 0.3 * seed};
      const std::vector<Mishap> mishaps(seed == 0 ? 0 : 1, Mishap::tear);
      expect_cropping_to_change_nothing(*damaged_recording(surface, camera, Random(seed), mishaps, Random(seed)),
                                        {}, 3 + seed);
    }
  }
}

}  // namespace
}  // namespace neckline::testing
