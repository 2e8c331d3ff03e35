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

TEST(NeckCore, StaysInADeepGrooveThatAWrinkleCrosses) {
  Image increment(60, 60), thinning(60, 60);
  for (int pixel = 0; pixel < increment.size(); ++pixel) {
    const auto [x, y] = increment.spot(pixel);
    const double groove = std::exp(-std::pow(x - 30, 2) / 3),
                 wrinkle = x < 30 ? std::exp(-std::pow(y - 20, 2) / 3) : 0;
    thinning[pixel] = static_cast<float>(0.2 + 0.5 * groove);
    increment[pixel] = static_cast<float>(0.03 * groove + 0.04 * wrinkle);
  }
  const NeckCore misled = find_thinned_core(increment, thinning, 0.55);
  ASSERT_LT(std::abs(std::sin(misled.angle_rad)), 0.5);
  const NeckCore core = along_its_groove(misled, increment, thinning, 0.55);
  EXPECT_NEAR(core.centre.x, 30, 0.7);
  EXPECT_GT(std::sin(core.angle_rad), 0.9);
}

}  // namespace
}  // namespace neckline::testing
