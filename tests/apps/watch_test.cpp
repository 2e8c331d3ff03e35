#include "io/gom_writer.h"
#include "tests/apps/program.h"
#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

class Watch : public Program {
 protected:
  [[nodiscard]] int watch(const std::string& folder) const {
    return shell(text(R"(timeout 60 "$N" watch {} --thickness 1.2 --idle 0.2)", folder));
  }
};

TEST_F(Watch, GivesEachStageItsState) {
  io::write_gom_folder(scratch_ / "test", Motion(76, [](double x, double y, int stage) {
                         const bool lost = (stage == 20 || stage > 72) && std::abs(x - 3) < (stage == 20 ? 99 : 2);
                         return lost && y > -7 ? io::kLostPoint : necking_strip(x, y, std::min(stage, 72));
                       }));
  ASSERT_EQ(watch("test"), 0) << errors();
  std::vector<std::string> states;
  std::istringstream lines(scratch_.read("stdout"));
  for (std::string line; std::getline(lines, line);) states.push_back(nlohmann::json::parse(line)["state"]);
  ASSERT_EQ(states.size(), 76);
  EXPECT_EQ(states[20], "blind");
  states.erase(std::ranges::unique(states).begin(), states.end());
  EXPECT_THAT(states, ::testing::ElementsAre("tracking", "blind", "tracking", "necked", "cracked"));
}

TEST_F(Watch, EndsWithTheCauseWhereItCannotFollow) {
  ASSERT_EQ(shell("mkdir empty"), 0);
  EXPECT_EQ(watch("empty"), 1);
  EXPECT_THAT(errors(), HasSubstr("holds no stage files"));
  for (int stage = 0; stage < 4; ++stage) scratch_.write(text("odd/{}.csv", stage), "KoordX,KoordY\n1,2\n");
  EXPECT_EQ(watch("odd"), 1);
  EXPECT_THAT(errors(), HasSubstr("--column"));
  io::write_gom_folder(scratch_ / "inches", Motion(5, [](double x, double y, int stage) {
                         return point(necking_strip(x, y, stage)[0] / 25.4, y / 25.4);
                       }));
  EXPECT_EQ(watch("inches"), 1);
  EXPECT_THAT(errors(), HasSubstr("--length-unit"));
}

}  // namespace
}  // namespace neckline::testing
