#include "io/safetensors.h"
#include "io/sequence_file.h"
#include "nn/model_file.h"
#include "tests/apps/program.h"
#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

using FineTuning = Program;

TEST_F(FineTuning, StartsFromAShippedModelAndJudgesTheNewOneOnHeldOutSpecimens) {
  // Deepest in the middle, so that the mask does not hang on rounding.
  const auto neck = [](double x, double y, int stage) {
    const double share = std::exp(-y * y / 200);
    return point(std::lerp(necking_strip(x, y, std::min(stage, 60))[0], necking_strip(x, y, stage)[0], share), y);
  };
  for (const char* name : {"A-1", "A-2", "A-3"})
    io::write_sequence(scratch_ / text("tests/{}.nkseq", name), Motion(81, neck));
  const std::string train = "train tests --thickness 1 --views 2 --pairs 2 --steps 3 ";
  // A rate that ruins it.
  ASSERT_EQ(run(train + "--init paper --learning-rate 0.05 -o ruined.safetensors"), 0) << errors();
  EXPECT_THAT(scratch_.read("stdout"), ::testing::AllOf(HasSubstr("\nA-2 "), ::testing::Not(HasSubstr("\nA-1 ")),
                                                        HasSubstr("no better than paper: it gains on 0 of 1")));
  const io::SafetensorsFile ruined(scratch_ / "ruined.safetensors");
  EXPECT_EQ(ruined.word("training.method"), "paper");
  EXPECT_GT(ruined.number("training.held_out_before"), ruined.number("training.held_out_after") + 0.3);

  nn::Model timid = nn::load_model(NECKLINE_SOURCE_DIR "/weights/paper.safetensors");
  timid.weights.back()[1] -= 15;
  nn::save_model(scratch_ / "timid.safetensors", timid);
  ASSERT_EQ(
      run("train tests --thickness 1 --views 2 --pairs 2 --steps 40 --init timid.safetensors -o tuned.safetensors"),
      0)
      << errors();
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("is better than timid.safetensors"));

  ASSERT_EQ(run(train + "--init timid.safetensors --decoder-only --decoder-steps 40 --learning-rate 0.003 -o "
                        "outlined.safetensors"),
            0)
      << errors();
  EXPECT_THAT(scratch_.read("stdout"), ::testing::AllOf(HasSubstr(": decoder step"), HasSubstr("is better than")));
  EXPECT_EQ(nn::load_model(scratch_ / "outlined.safetensors").weights.front(), timid.weights.front());
  for (const char* wrong :
       {"--decoder-only --method paper", "--init paper --decoder-steps -1", "--init network --as-published"})
    EXPECT_EQ(run(train + wrong + " -o other.safetensors"), 2) << wrong;

  EXPECT_EQ(run(train + "--init network -o other.safetensors"), 1);
  EXPECT_THAT(errors(), HasSubstr("--init paper"));
}

}  // namespace
}  // namespace neckline::testing
