// The classical methods and the rules of validity, on curves and fields whose answer is known in closed form.

#include "forming/methods/classical/rate_ratio.h"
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
using ::testing::HasSubstr;

TEST(RateRatio, FindsWhereTheFlanksFallToAThird) {
  const Onset onset = rate_ratio(strip(91, fading_flanks));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 73.3, 0.5);
  EXPECT_EQ(rate_ratio(strip(71, fading_flanks)).status, Status::no_neck);
}

TEST(RateRatio, NeedsACrackOrFlanksAtRest) {
  const auto cracking_after = [](int stage) {
    return rate_ratio({std::make_shared<Motion>(91, fading_flanks),
                       {.thickness_mm = 1, .punch_speed_mm_s = 0.2, .last_stage = stage}});
  };
  EXPECT_THAT(rate_ratio(strip(78, fading_flanks)).reason, HasSubstr("ends without a crack"));
  EXPECT_NEAR(cracking_after(80).limit.stage, 73.3, 0.5);
  // However little travel is left.
  EXPECT_NEAR(cracking_after(77).limit.stage, 73.3, 0.5);
}

TEST(RateRatio, StopsAtADeepGrooveWhoseFlanksThinOn) {
  const Onset onset = rate_ratio(cracked_strip(101, steady_groove));
  EXPECT_NEAR(onset.limit.major, 0.284, 0.002) << onset.reason;
  EXPECT_EQ(onset.decided_by, Criterion::depth);
  EXPECT_EQ(rate_ratio(cracked_strip(91, fading_flanks)).decided_by, Criterion::flanks);
  EXPECT_EQ(rate_ratio(cracked_strip(68, steady_groove)).status, Status::no_neck);
  // Without a crack it may be a notch, but it is never "no neck".
  EXPECT_EQ(rate_ratio(strip(101, steady_groove)).status, Status::invalid);
}

}  // namespace
}  // namespace neckline::testing
