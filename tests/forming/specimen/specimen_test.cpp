#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/paper.h"
#include "forming/methods/paper/pixel_neck.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Specimen, FindsTheNeckInTheInputsAxes) {
  const Specimen specimen = strip();
  EXPECT_NEAR(specimen.fields.grid().position_of(specimen.core.centre)[0], 3, 0.2);
  EXPECT_NEAR(specimen.core_path.major[60], 0.24, 1e-4);
  EXPECT_EQ(specimen.final_span(3.55).first, 45);
}

TEST(Specimen, RefusesWhatNoMethodCouldUse) {
  EXPECT_THAT([] { Specimen(std::make_shared<Motion>(81, necking_strip), {}); }, refuses("--thickness"));
  EXPECT_THAT([] { strip(5); }, refuses("at least 8"));
  EXPECT_THAT([] { strip(20, [](double x, double y, int) { return point(14 * x, 14 * y); }); },
              refuses("--mm-per-px"));
  EXPECT_THAT([] { strip(20, [](double x, double y, int) { return point(x / 20, y / 20); }); },
              refuses("too small"));
}

}  // namespace
}  // namespace neckline::testing
