// What the program makes of the files in tests/stored, which released versions wrote.

#include "tests/apps/program.h"

namespace neckline::testing {
namespace {

using ReleasedFiles = Program;

TEST_F(ReleasedFiles, AResultIsExportedAndComparedWithAWordOnItsRule) {
  ASSERT_EQ(run(R"(export "$SOURCE/tests/stored/result-1.json" -o card --fractures omit)"), 0) << errors();
  EXPECT_THAT(scratch_.read("card"), ::testing::ContainsRegex("-0.203..,0.69[12]..\n"));
  EXPECT_THAT(scratch_.read("card"), HasSubstr("earlier definition"));
  EXPECT_THAT(errors(), HasSubstr("earlier definition"));
  ASSERT_EQ(run(R"(export "$SOURCE/tests/stored/result-1.json" -o card --fractures omit --method line_fit)"), 0);
  EXPECT_THAT(scratch_.read("card"), ::testing::Not(HasSubstr("earlier definition")));
  ASSERT_EQ(run("simulate -o tests --widths 30 --repeats 1 --mesh 1.5"), 0) << errors();
  ASSERT_EQ(run(R"(flc tests -o out --methods network --compare "$SOURCE/tests/stored/result-1.json")"), 0)
      << errors();
  EXPECT_NEAR(number(json_in("out/result.json")["comparison"]["differences"][0]["other"]), 0.692, 1e-3);
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("earlier definition"));
}

TEST_F(ReleasedFiles, AResultWithoutTheRuleOfDepthWarnsOfADeepGroove) {
  ASSERT_EQ(run(R"(export "$SOURCE/tests/stored/result-2.json" -o card)"), 0) << errors();
  EXPECT_THAT(scratch_.read("card"), HasSubstr("CAUTION: The neck is over 6 % deep at the limits of S150-1"));
  EXPECT_THAT(errors(), HasSubstr("S150-1, so they are too high"));
}

TEST_F(ReleasedFiles, ANetworkModelGivesNoLimitButStartsATraining) {
  ASSERT_EQ(shell(R"(cp "$SOURCE/tests/stored/network-1.safetensors" old.safetensors)"), 0);
  ASSERT_EQ(run("simulate -o tests --widths 30 --repeats 2 --mesh 1.5"), 0) << errors();
  EXPECT_EQ(run("flc tests -o out --model old.safetensors"), 1);
  EXPECT_THAT(errors(), ::testing::AllOf(HasSubstr("old.safetensors"), HasSubstr("--init")));
  ASSERT_EQ(run("train tests --init old.safetensors --steps 2 --views 1 -o new.safetensors"), 0) << errors();
  EXPECT_THAT(scratch_.read("new.safetensors"),
              ::testing::AllOf(HasSubstr("a model of trailing-rates-2"), HasSubstr(R"("width":"1")"),
                               HasSubstr("calibration.bias")));
}

TEST_F(ReleasedFiles, LaterModelsStillRun) {
  ASSERT_EQ(run("simulate -o tests --widths 30 --repeats 1 --mesh 1.5"), 0) << errors();
  ASSERT_EQ(
      run(R"(flc tests -o out --methods network,paper --model "$SOURCE/tests/stored/network-2.safetensors" --model "$SOURCE/tests/stored/model-2.safetensors")"),
      0)
      << errors();
  EXPECT_THAT(json_in("out/result.json")["specimens"][0]["methods"]["network"]["series"]["score"],
              ::testing::Not(::testing::IsEmpty()));
}

TEST_F(ReleasedFiles, ASequenceIsEvaluatedButNotScored) {
  ASSERT_EQ(run(R"(onset "$SOURCE/tests/stored/sequence-1.nkseq" -o out --methods line_fit)"), 0) << errors();
  EXPECT_FALSE(json_in("out/result.json")["specimens"][0].contains("simulated_truth"));
}

}  // namespace
}  // namespace neckline::testing
