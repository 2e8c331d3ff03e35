// What the program makes of the files in tests/stored, which released versions wrote. histories-3.json is
// the result for four of the Surfalex histories, whose source and licence are in examples/.

#include "apps/report/stored_result.h"
#include "forming/flc/summary.h"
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

TEST_F(ReleasedFiles, ResultsGiveTheirMeasuredPointsFromTheirRecords) {
  for (const char* name : {"result-1.json", "result-2.json", "result-3.json", "histories-3.json"}) {
    ASSERT_EQ(shell(text(R"(cp "$SOURCE/tests/stored/{}" result.json)", name)), 0);
    const nlohmann::json stored = json_in("result.json");
    const forming::CampaignSummary summary(report::StoredResult(scratch_ / "result.json").record);
    const auto expect_same = [&](const forming::Curve& curve, const nlohmann::json& points) {
      ASSERT_EQ(curve.size(), points.size()) << name;
      for (std::size_t i = 0; i < curve.size(); ++i) {
        EXPECT_EQ(curve[i].geometry, points[i]["geometry"].get<std::string>());
        EXPECT_NEAR(curve[i].major, number(points[i]["major"]), 1.1e-5) << name;
        EXPECT_NEAR(curve[i].minor, number(points[i]["minor"]), 1.1e-5) << name;
      }
    };
    ASSERT_EQ(summary.sets.size(), stored["curves"].size()) << name;
    for (const forming::CurveSet& set : summary.sets) expect_same(set.means, stored["curves"][set.method]);
    expect_same(summary.certified().fractures, stored["fractures"]);
  }
}

TEST_F(ReleasedFiles, AResultKeepsTheWarningsThatItHasOnlyInWords) {
  ASSERT_EQ(shell(R"(cp "$SOURCE/tests/stored/result-3.json" result.json)"), 0);
  nlohmann::json stored = json_in("result.json");
  stored["notices"].push_back("The neck is lost from view before the end of the test for S030-1, S100-2.");
  scratch_.write("result.json", stored.dump());
  ASSERT_EQ(run("export result.json -o card"), 0) << errors();
  EXPECT_THAT(scratch_.read("card"),
              ::testing::AllOf(HasSubstr("end of the test for S030-1 S100-2."), HasSubstr("tolerance: \n# S030.")));
  EXPECT_EQ(report::StoredResult(scratch_ / "result.json").record.specimens.at(2).exclusion,
            forming::Exclusion::copy);
}

TEST_F(ReleasedFiles, AResultOfHistoriesWarnsOfItsMethodAndCountsTests) {
  ASSERT_EQ(run(R"(export "$SOURCE/tests/stored/histories-3.json" -o card --accept-gaps)"), 0) << errors();
  EXPECT_THAT(scratch_.read("card"), HasSubstr("CAUTION: These limits come from strain histories by line_fit"));
  EXPECT_EQ(run(R"(export "$SOURCE/tests/stored/histories-3.json" -o card --accept-gaps --lower)"), 1);
  EXPECT_THAT(errors(), HasSubstr("needs repeats"));
}

TEST_F(ReleasedFiles, CardsAreReadBack) {
  for (const char* ending : {"csv", "inp", "rad", "fld", "k"}) {
    ASSERT_EQ(run(text(R"(export "$SOURCE/tests/stored/card-3.{}" -o card)", ending)), 0) << errors();
    EXPECT_THAT(scratch_.read("card"),
                ::testing::AllOf(HasSubstr("# Batch: C-17\n"), HasSubstr("(simulated)"),
                                 ::testing::Not(HasSubstr("changed")), HasSubstr("\n0.02528,0.1347"),
                                 ::testing::EndsWith("\n0.32223,0.19270\n")));
  }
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
