
#include "forming/methods/network/rate_frames.h"
#include "tests/support/numbers.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(RateFrames, DoNotDependOnTheFrameRate) {
  const Specimen fast = strip(),
                 slow = strip(41, [](double x, double y, int stage) { return necking_strip(x, y, 2 * stage); });
  const auto frame = [](const Specimen& specimen, double clock) {
    return RateFrames(specimen.fields, specimen, 1).frame(clock);
  };
  for (const double clock : {0.1, 0.26, 0.4})
    EXPECT_LT(relative_error(frame(slow, clock), frame(fast, clock)), 0.02) << clock;
  EXPECT_THAT(newest_rate(frame(fast, 0.1)).values, ::testing::Each(::testing::FloatNear(1, 0.01F)));
}

TEST(RateFrames, LeaveASymmetricNeckInPlaceWhenMirrored) {
  const Specimen specimen = strip();
  const nn::Frame frame = RateFrames(specimen.fields, specimen, 1).frame(0.4);
  const Image rate = newest_rate(frame),
              mirrored = newest_rate(nn::mirrored(frame, kRateRecipe.side, {.mirror_x = true}));
  EXPECT_LT(relative_error(mirrored.values, rate.values), 0.02);
}

TEST(RateFrames, ScaleTheirFlanksAroundTheSameCore) {
  const Specimen specimen = strip();
  const nn::Frame even = RateFrames(specimen.fields, specimen, 1).frame(0.1);
  const Image rate = newest_rate(with_flanks_scaled(even, 0.5));
  EXPECT_NEAR(rate[centre_pixel(rate)], 1, 0.01);
  // 2.5 mm to either side of the core.
  EXPECT_NEAR(rate[centre_pixel(rate) + 4], 0.5, 0.01);
  EXPECT_NEAR(rate[centre_pixel(rate) - 5], 0.5, 0.01);
}

}  // namespace
}  // namespace neckline::testing
