#include <gmock/gmock.h>

#include "engine/base/random.h"
#include "forming/specimen/timeline.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A punch at 1 mm/s under a dome that follows it, with a neck in the last 2 mm.
struct PunchTest {
  explicit PunchTest(Random& random) : stages(100 + static_cast<int>(random.below(300))) {
    const double end_mm = random.uniform(15, 45);
    recording.stages = stages;
    for (int stage = 0; stage < stages; ++stage) {
      const double mm = end_mm * stage / (stages - 1);
      recording.time_s.push_back(mm);
      recording.travel_mm.push_back(mm + 0.002 * random.normal());
      dome_mm.push_back(mm);
      major.push_back(0.01 * mm + 0.05 * std::pow(std::max(mm - end_mm + 2, 0.0), 2));
    }
  }

  std::string source(const io::Settings& settings = {}) {
    Timeline timeline;
    assumptions.clear();
    timeline.set_clocks(recording, settings, major, dome_mm, assumptions);
    return timeline.travel.source;
  }

  int stages;
  io::Recording recording;
  std::vector<double> major, dome_mm;
  std::vector<std::string> assumptions;
};

TEST(Travel, ComesFromTheFirstSourceThatIsPlausible) {
  Random random(4);
  for (int round = 0; round < 30; ++round) {
    PunchTest test(random);
    EXPECT_THAT(test.source(), HasSubstr("channel"));
    EXPECT_THAT(test.assumptions, ElementsAre());

    const double top_mm = test.dome_mm.back() - random.uniform(2.5, 10);
    for (double& mm : test.recording.travel_mm) mm = std::min(mm, top_mm);
    EXPECT_THAT(test.source({.punch_speed_mm_s = 1}), HasSubstr("punch speed"));
    EXPECT_THAT(test.assumptions, ElementsAre(HasSubstr("stands still")));

    test.recording.travel_mm.clear();
    for (const double wrong : {0.06, 60.0}) {
      EXPECT_THAT(test.source({.punch_speed_mm_s = wrong}), HasSubstr("dome"));
      EXPECT_THAT(test.assumptions, ElementsAre(HasSubstr("Check its unit")));
    }

    const double knock_mm = round % 2 == 0 ? 2 : -2;
    for (int stage = test.stages - 1 - static_cast<int>(random.below(20)); stage < test.stages; ++stage)
      test.dome_mm[stage] += knock_mm;
    EXPECT_EQ(test.source(), "");
    EXPECT_THAT(test.assumptions, ElementsAre(HasSubstr("jumps")));
    EXPECT_THAT(test.source({.punch_speed_mm_s = 1}), HasSubstr("punch speed"));
    EXPECT_EQ(test.source({.punch_speed_mm_s = 0.06}), "");
  }
}

}  // namespace
}  // namespace neckline::testing
