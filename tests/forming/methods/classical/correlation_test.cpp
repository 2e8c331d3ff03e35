// The classical methods and the rules of validity, on curves and fields whose answer is known in closed form.

#include "forming/methods/classical/correlation.h"
#include "engine/base/random.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/classical/flat_valley.h"
#include "forming/methods/classical/height_difference.h"
#include "forming/methods/classical/hog_svm.h"
#include "forming/methods/classical/two_zone.h"
#include "forming/specimen/failure_place.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Correlation, FollowsTheClosedFormAndPeaksAsTheStrainRunsAway) {
  // With a second derivative of max(t - 1, 0)², the coefficient over [0, T] is a function of u = 1 - 1 / T alone.
  // It rises for as long as that law holds, so its peak must come soon after the steep rise that begins at t = 2.5.
  Timeline timeline;
  StrainPath path;
  for (int stage = 0; stage <= 300; ++stage) {
    const double t = 0.01 * stage;
    timeline.time_s.push_back(t);
    path.major.push_back(0.02 * t + 0.01 * std::pow(std::max(t - 1, 0.0), 4) / 12 +
                         40 * std::pow(std::max(t - 2.5, 0.0), 8));
    path.minor.push_back(0);
  }
  timeline.travel.mm = timeline.time_s;
  const Onset onset = correlation(timeline, path, 3);
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  const double u = 1 - 1 / 2.0;
  const auto at_two_seconds = std::ranges::find(onset.series.at("stage"), 200) - onset.series.at("stage").begin();
  EXPECT_NEAR(onset.series.at("coefficient").at(at_two_seconds),
              (u * u * u / 6 - std::pow(u, 4) / 12) / std::sqrt((std::pow(u, 5) / 5 - std::pow(u, 6) / 9) / 12),
              0.01);
  EXPECT_NEAR(onset.limit.stage, 258, 8);
}

TEST(Correlation, PeaksBeforeANoisyNeckLevelsOff) {
  // The acceleration grows along a line, until a logistic rise of the strain rate outgrows that at stage 100. That
  // rise is steepest at stage 128.
  for (const double noise : {0.0003, 0.001}) {
    for (int seed = 3; seed < 8; ++seed) {
      Timeline timeline;
      StrainPath path;
      Random random(seed);
      for (int stage = 0; stage <= 140; ++stage) {
        const double t = 0.025 * stage;
        timeline.time_s.push_back(t);
        path.major.push_back(0.02 * t + 0.004 * t * t * t + 0.1 * std::log1p(std::exp(6 * (t - 3.2))) +
                             noise * random.normal());
        path.minor.push_back(0);
      }
      timeline.travel.mm = timeline.time_s;
      EXPECT_NEAR(correlation(timeline, path).limit.stage, 100, 15) << noise << ", " << seed;
    }
  }
}

}  // namespace
}  // namespace neckline::testing
