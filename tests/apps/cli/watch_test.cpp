#include "io/gom_writer.h"
#include "tests/apps/program.h"
#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

using nlohmann::json;
using ::testing::Not;

class Watch : public Program {
 protected:
  [[nodiscard]] int watch(const std::string& folder) const {
    return shell(text(R"(timeout 60 "$N" watch {} --thickness 1.2 --idle 0.2)", folder));
  }

  [[nodiscard]] std::vector<json> lines() const {
    std::vector<json> parsed;
    std::istringstream stream(scratch_.read("stdout"));
    for (std::string line; std::getline(stream, line);) parsed.push_back(json::parse(line));
    return parsed;
  }
};

TEST_F(Watch, GivesEachStageItsState) {
  io::write_gom_folder(scratch_ / "test", Motion(76, [](double x, double y, int stage) {
                         const bool lost = (stage == 20 || stage > 72) && std::abs(x - 3) < (stage == 20 ? 99 : 2);
                         return lost && y > -7 ? io::kLostPoint : necking_strip(x, y, std::min(stage, 72));
                       }));
  ASSERT_EQ(watch("test"), 0) << errors();
  std::vector<std::string> states;
  for (const json& line : lines()) states.push_back(line["state"]);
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

TEST_F(Watch, SignalsTheSameHoweverTheFilesArrive) {
  io::write_gom_folder(scratch_ / "whole", Motion(72, necking_strip));
  scratch_.write("whole/notes.txt", "greased twice");
  EXPECT_EQ(run("watch whole"), 2);
  ASSERT_EQ(run("watch whole --thickness 1.2 --idle 0.6"), 0) << errors();
  const std::vector<json> at_once = lines();
  ASSERT_EQ(at_once.size(), 72);
  EXPECT_NEAR(number(at_once.back()["onset"]["signal_stage"]), 64, 4);
  EXPECT_NEAR(number(at_once.back()["onset"]["major"]), 0.255, 0.025);

  // Each file comes in three parts: up to the middle of a line, up to the end of one, and the rest.
  ASSERT_EQ(shell(R"(mkdir live; "$N" watch live --thickness 1.2 --until-neck & for f in whole/stage*; do
      head -c 70 $f >>live/${f#*/}; sleep 0.01; head -n 900 $f | tail -c +71 >>live/${f#*/}; sleep 0.01; tail -n +901 $f >>live/${f#*/}; done; wait $!)"),
            0)
      << errors();
  const std::vector<json> live = lines();
  ASSERT_EQ(live.size(), 1 + at_once.back()["onset"]["signal_stage"].get<std::size_t>());
  EXPECT_TRUE(std::equal(live.begin(), live.end(), at_once.begin()));
}

TEST_F(Watch, NamesADamagedStageAndGoesOn) {
  io::write_gom_folder(scratch_ / "test", Motion(40, necking_strip));
  scratch_.write("test/stage_0020.csv", scratch_.read("test/stage_0020.csv").substr(0, 4000) + "x\n");
  EXPECT_EQ(run("watch test --thickness 1.2 --idle 0.1"), 3);
  EXPECT_THAT(lines().at(20)["error"].get<std::string>(), HasSubstr("stage_0020.csv:"));
  EXPECT_THAT(scratch_.read("stdout"), Not(HasSubstr("\"necked\":true")));
  EXPECT_EQ(lines().back()["file"], "stage_0039.csv");
}

}  // namespace
}  // namespace neckline::testing
