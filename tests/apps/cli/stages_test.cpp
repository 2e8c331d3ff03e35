#include "tests/apps/program.h"
#include "tests/support/labelled.h"

namespace neckline::testing {
namespace {

TEST_F(Program, LearnsStagesAndPredictsThem) {
  write_labelled_strips(scratch_, "tests");
  scratch_.write("tests/labels/lee.csv", "Specimen;Diffuse;Local;Crack\na-1;18;31;40\n");
  ASSERT_EQ(run("stages agreement tests -o agreed"), 0) << errors();
  // Of 43 stages they differ in two; the classes have 38, 24, 18 and 6 of the 86 votes.
  const double by_chance = (38 * 38 + 24 * 24 + 18 * 18 + 6 * 6) / (86.0 * 86);
  EXPECT_NEAR(number(json_in("agreed/result.json")["agreement"][0]["kappa"]),
              (41 / 43.0 - by_chance) / (1 - by_chance), 1e-5);

  const std::string crossval = "stages crossval tests --quick --features hog-180-10,homogeneity --areas single-24";
  ASSERT_EQ(run(crossval + " -o one --threads 1"), 0) << errors();
  ASSERT_EQ(run(crossval + " -o three --threads 3"), 0);
  EXPECT_EQ(scratch_.read("one/result.json"), scratch_.read("three/result.json"));
  const nlohmann::json scored = json_in("one/result.json");
  EXPECT_GT(number(scored["ranking"][0]["auc"]), number(scored["ranking"][1]["auc"]));
  EXPECT_EQ(scored["recipe"]["feature"], scored["ranking"][0]["feature"]);
  EXPECT_NEAR(number(scored["curves"]["raters_diffuse"][0]["major"]), 0.16, 0.001);
  EXPECT_NEAR(number(scored["curves"]["local"][0]["major"]), 0.25, 0.01);

  ASSERT_EQ(run("stages train tests -o forests.safetensors --area single-24 --quick"), 0) << errors();
  ASSERT_EQ(shell("mv tests/A-3.nkseq tests/B-1.nkseq"), 0);
  EXPECT_EQ(run("stages predict tests --model forests.safetensors -o out"), 3);
  EXPECT_THAT(errors(), HasSubstr("B-1: no forest was trained on B"));
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("were trained on these"));
  EXPECT_EQ(json_in("out/result.json")["specimens"][0]["predicted"],
            nlohmann::json({{"diffuse", 20}, {"local", 31}, {"crack", 40}}));
  EXPECT_EQ(run("stages predict tests --model forests.safetensors -o out --thickness 2"), 1);
  EXPECT_THAT(errors(), HasSubstr("--any-sheet"));
}

TEST_F(Program, NamesFileAndLineOfALabelThatDoesNotFit) {
  write_labelled_strips(scratch_, "tests");
  for (const auto& [row, words] : {std::pair{"B-1,1,2,3", "lee.csv:3: \"B-1\" is not a specimen"},
                                   {"A-2,9,8,10", "lee.csv:3: the stages of A-2 are out of order"},
                                   {"A-1,1,2,3", "lee.csv:3: A-1 is labelled in line 2 already"},
                                   {"A-2,1,2,43", "lee.csv:3: A-2 has no stage 43"}}) {
    scratch_.write("tests/labels/lee.csv", text("specimen,diffuse,local,crack\nA-1,1,2,3\n{}\n", row));
    EXPECT_EQ(run("stages train tests -o forests.safetensors"), 1);
    EXPECT_THAT(errors(), HasSubstr(words));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "forests.safetensors"));
  ASSERT_EQ(shell("cd tests/labels && cp kim.csv 'kim (1).csv'"), 0);
  EXPECT_EQ(run("stages agreement tests"), 1);
  EXPECT_THAT(errors(), HasSubstr("would count twice"));
  EXPECT_EQ(run("stages label tests -o tests/labels/kim.csv"), 2);
}

}  // namespace
}  // namespace neckline::testing
