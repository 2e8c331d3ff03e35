#include "forming/neck/core.h"
#include "forming/field/region.h"
#include "tests/support/motion.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(NeckCore, FindsAnInclinedBandDespiteALargerOutlier) {
  constexpr double kAngle = 0.6;
  Image increment(80, 60);
  for (int pixel = 0; pixel < increment.size(); ++pixel) {
    const double x = increment.spot(pixel).x - 50, y = increment.spot(pixel).y - 25;
    const double across = y * std::cos(kAngle) - x * std::sin(kAngle),
                 along = x * std::cos(kAngle) + y * std::sin(kAngle);
    increment[pixel] = static_cast<float>(0.25 + 0.75 * std::exp(-across * across / 8 - along * along / 900));
  }
  increment[10 * 80 + 10] = 20;
  const NeckCore core = find_core(increment, 0.5);
  EXPECT_EQ(core.nodes.size(), 18);
  EXPECT_LT(std::hypot(core.centre.x - 50, core.centre.y - 25), 0.5);
  EXPECT_NEAR(core.angle_rad, kAngle, 0.06);
}

TEST(NeckCore, IsTheFastestPatchThoughAWiderOneHasAHigherMedian) {
  Image increment(80, 60);
  for (int pixel = 0; pixel < increment.size(); ++pixel) {
    const auto [x, y] = increment.spot(pixel);
    const double sharp = 1.5 * std::exp(-std::pow(x - 20, 2) / 2), wide = std::exp(-std::pow(x - 60, 2) / 50);
    increment[pixel] = static_cast<float>((sharp + wide) * std::exp(-std::pow(y - 30, 2) / 900));
  }
  ASSERT_EQ(increment.spot(highest_pixel(despeckled(increment))).x, 60);
  EXPECT_NEAR(find_core(increment, 0.5).centre.x, 20, 0.1);
}

}  // namespace
}  // namespace neckline::testing
