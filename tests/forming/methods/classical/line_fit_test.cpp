// The classical methods and the rules of validity, on curves and fields whose answer is known in closed form.

#include "forming/methods/classical/line_fit.h"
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

TEST(LineFit, DatesAKnownNeck) {
  const Onset onset = line_fit(strip());
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 60, 2);
  EXPECT_NEAR(onset.limit.major, 0.24, 0.01);
  EXPECT_NEAR(onset.limit.minor, 0, 1e-4);
}

}  // namespace
}  // namespace neckline::testing
