#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/paper.h"
#include "forming/methods/paper/pixel_neck.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(Onset, OnlyTheFinalRunCounts) {
  EXPECT_DOUBLE_EQ(final_run_start(std::vector{0.0, 0.9, 0.25, 0.75, 1.0}, 0.5), 2.5);
  EXPECT_TRUE(std::isnan(final_run_start(std::vector{0.9, 0.1}, 0.5)));
  EXPECT_TRUE(std::isnan(final_run_start(std::vector<double>{0.9, NAN}, 0.5)));
}

TEST(Onset, IsNotGuessedInsideAGapOfTheRecording) {
  const StrainPath path{{0, 0.4, 0.42}, {0, 0, 0}};
  Onset onset;
  onset.settle(path, 0.9);
  EXPECT_EQ(onset.status, Status::invalid);
  onset.settle(path, 1.5);
  EXPECT_NEAR(onset.limit.major, 0.41, 1e-12);
}

}  // namespace
}  // namespace neckline::testing
