#include "tests/apps/program.h"

#include "engine/base/random.h"
#include "io/gom_writer.h"
#include "io/sequence_file.h"
#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

using nlohmann::json;
using ::testing::Not;

TEST_F(Program, DatesTheNeckOfTheMeasuredDogbone) {
  ASSERT_EQ(shell(R"(tar -xf "$SOURCE/examples/dogbone.tar.xz")"), 0);
  EXPECT_EQ(run("onset dogbone -o out"), 1);
  EXPECT_THAT(errors(), HasSubstr("--mm-per-px"));

  EXPECT_EQ(run("onset dogbone --mm-per-px 0.055 -o out"), 1);
  EXPECT_THAT(errors(), HasSubstr("--thickness"));

  ASSERT_EQ(run("onset dogbone --mm-per-px 0.055 --thickness 1.2 -o out"), 0) << errors();
  const json specimen = json_in("out/result.json")["specimens"][0];
  EXPECT_EQ(specimen["last_valid_stage"], 85);
  EXPECT_EQ(specimen["methods"]["network"]["status"], "necked");
  EXPECT_NEAR(number(specimen["methods"]["network"]["stage"]), 75, 5);
  const json &network = specimen["methods"]["network"], &line_fit = specimen["methods"]["line_fit"];
  for (const char* key : {"major", "neck_depth_percent", "neck_depth_um"}) {
    EXPECT_GT(number(network[key]), 0) << key;
    EXPECT_LT(number(network[key]), number(line_fit[key])) << key;
  }
  EXPECT_LT(std::hypot(number(specimen["neck"]["x"]) - 433 * 0.055, number(specimen["neck"]["y"]) - 1261 * 0.055),
            1.5);
  EXPECT_TRUE(scratch_.read("out/necks/dogbone.png").starts_with("\x89PNG"));

  ASSERT_EQ(run("inspect dogbone --json"), 0);
  EXPECT_EQ(json_in("stdout")["valid_points"], 134 * 27);
  EXPECT_NEAR(number(json_in("stdout")["max_major"]), 0.60, 0.01);
}

TEST_F(Program, StopsAtTheCrackOfTheMeasuredNotchedSpecimen) {
  // Its licence does not let it ship with the project.
  const std::string archive = NECKLINE_SOURCE_DIR "/../shared/data/dp800-notched.tar.xz";
  if (!std::filesystem::exists(archive)) GTEST_SKIP() << archive << " is not there";
  ASSERT_EQ(shell(text("tar -xf '{}'", archive)), 0);
  ASSERT_EQ(run("onset dp800-notched --thickness 1.2 -o out"), 0) << errors();
  const json specimen = json_in("out/result.json")["specimens"][0];
  EXPECT_EQ(specimen["stages"], 170);
  EXPECT_EQ(specimen["last_valid_stage"], 153);
  EXPECT_EQ(specimen["methods"]["network"]["status"], "necked");
  EXPECT_LT(std::hypot(number(specimen["neck"]["x"]) - 1.27, number(specimen["neck"]["y"]) + 0.79), 1.5);
  ASSERT_EQ(run("inspect dp800-notched --json"), 0);
  EXPECT_NEAR(number(json_in("stdout")["last_valid"]["max_major"]), 0.359, 0.03);
}

TEST_F(Program, DatesTheMeasuredAramisExportNoLaterThanTheLineFit) {
  const std::string archive = NECKLINE_SOURCE_DIR "/../shared/data/aramis-tensile.tar.xz";
  if (!std::filesystem::exists(archive)) GTEST_SKIP() << archive << " is not there";
  ASSERT_EQ(shell(text("tar -xf '{}'", archive)), 0);
  ASSERT_EQ(run("onset aramis-tensile --thickness 1.2 --methods network,line_fit -o out"), 0) << errors();
  const json specimen = json_in("out/result.json")["specimens"][0];
  EXPECT_EQ(specimen["last_valid_stage"], 148);
  EXPECT_LE(number(specimen["methods"]["network"]["major"]), number(specimen["methods"]["line_fit"]["major"]));
}

TEST_F(Program, DrawsTheCurvesOfASimulatedCampaign) {
  ASSERT_EQ(run("simulate -o tests --widths 30,100,200 --repeats 1 --frame-rate 20 --stages 110 --seed 500"), 0)
      << errors();
  scratch_.write("tests/S050-1/stage_0.csv", "id,x,y\n1,2,three\n");
  ASSERT_EQ(run("flc tests -o tests/out --threads 1"), 3);
  EXPECT_THAT(errors(), HasSubstr("S050-1: tests/S050-1/stage_0.csv:2: \"three\" is not a number"));

  const json result = json_in("tests/out/result.json");
  for (const char* method : {"network", "paper", "line_fit"}) {
    EXPECT_EQ(result["curves"][method].size(), 2) << method;
    EXPECT_EQ(result["specimens"][1]["methods"][method]["status"], "invalid");
    EXPECT_EQ(result["specimens"][3]["methods"][method]["status"], "no_neck");
    EXPECT_THAT(scratch_.read("tests/out/flc.csv"), HasSubstr(text("\n{},onset,S100,", method)));
    EXPECT_THAT(scratch_.read("tests/out/flc.svg"),
                ::testing::ContainsRegex(text("{}\"><path d=\"M[0-9]", method)));
  }
  for (const int index : {0, 2}) {
    const json& specimen = result["specimens"][index];
    EXPECT_NEAR(number(specimen["methods"]["network"]["major"]), number(specimen["simulated_truth"]["major"]),
                0.04);
  }
  EXPECT_EQ(result["fractures"][0]["geometry"], "S200");

  ASSERT_EQ(run("flc tests -o again --threads 3"), 3);
  EXPECT_EQ(scratch_.read("again/result.json"), scratch_.read("tests/out/result.json"));
  EXPECT_EQ(run("simulate -o tests"), 1);
}

TEST_F(Program, RunsOnlyTheMethodsAskedFor) {
  io::write_sequence(scratch_ / "tests/A-1.nkseq", Motion(81, necking_strip));
  ASSERT_EQ(run("flc tests -o out --methods two_zone,line_fit --thickness 1 --steel-n 0.21"), 0) << errors();
  const json result = json_in("out/result.json");
  EXPECT_EQ(result["default_method"], "two_zone");
  EXPECT_EQ(result["specimens"][0]["methods"].size(), 2);
  EXPECT_NEAR(number(result["keeler_brazier"]["flc0"]), 0.3179, 1e-4);
  EXPECT_EQ(run("flc tests -o out --methods volk"), 2);
  ASSERT_EQ(run("onset tests/A-1.nkseq -o out --thickness 1 --methods paper --grad-cam 0,70"), 0) << errors();
  EXPECT_TRUE(scratch_.read("out/necks/A-1-stage-70.png").starts_with("\x89PNG"));
  EXPECT_EQ(run("onset tests/A-1.nkseq --thickness 1 -o out --grad-cam 81"), 2);
}

TEST_F(Program, ValidatesOnFreshTestsAsOnStoredOnes) {
  ASSERT_EQ(run("validate --specimens 1 --solver solid --methods network,rate_ratio --seed 3 -o fresh"), 0)
      << errors();
  const json score = json_in("fresh/validation.json")["methods"]["network"]["reference"];
  EXPECT_EQ(score["found"], 1);
  EXPECT_LT(number(score["mean_distance"]), 0.03);
  ASSERT_EQ(run("simulate --random 1 --tool solid --seed 3 -o tests"), 0) << errors();
  ASSERT_EQ(run("validate tests --methods network --seed 3 --watch -o stored"), 0) << errors();
  EXPECT_NEAR(number(json_in("stored/validation.json")["methods"]["network"]["reference"]["bias"]),
              number(score["bias"]), 1e-3);
  const json specimen = json_in("stored/validation.json")["specimens"][0];
  EXPECT_NEAR(number(specimen["signal"]["delay"]), 0, 0.03);
}

TEST_F(Program, GivesTheSameLimitFromCsvAsFromANativeFileAndCountsItOnce) {
  const Motion strip(81, necking_strip);
  io::write_sequence(scratch_ / "tests/A-1.nkseq", strip);
  io::write_gom_folder(scratch_ / "tests/A-2", strip);
  ASSERT_EQ(run("flc tests -o out --thickness 1.2"), 0) << errors();
  const json result = json_in("out/result.json");
  for (const char* method : {"network", "line_fit"}) {
    EXPECT_NEAR(number(result["specimens"][0]["methods"][method]["major"]),
                number(result["specimens"][1]["methods"][method]["major"]), 1e-3);
    EXPECT_EQ(result["curves"][method][0]["specimens"], 1);
  }
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("A-2 counts for no curve: it is a copy of A-1"));
}

TEST_F(Program, ConvertKeepsAllThatEvaluationNeeds) {
  ASSERT_EQ(shell(R"(tar -xf "$SOURCE/examples/dogbone.tar.xz")"), 0);
  const std::string settings = " --thickness 2 --frame-rate 5 --punch-speed 0.5";
  ASSERT_EQ(run("onset dogbone -o text --mm-per-px 0.055" + settings), 0) << errors();
  ASSERT_EQ(run("convert dogbone -o d.nkseq" + settings), 0) << errors();
  ASSERT_EQ(run("onset d.nkseq -o native --mm-per-px 0.055"), 0) << errors();
  const json wanted = json_in("text/result.json")["specimens"][0],
             got = json_in("native/result.json")["specimens"][0];
  EXPECT_EQ(got["assumptions"], wanted["assumptions"]);
  EXPECT_EQ(got["thickness"], 2);
  for (const char* method : {"network", "line_fit"}) {
    for (const char* key : {"major", "time"})
      EXPECT_NEAR(number(got["methods"][method][key]), number(wanted["methods"][method][key]), 1e-3);
  }
  EXPECT_EQ(run("convert d.nkseq -o d.nkseq"), 2);
}

TEST_F(Program, EvaluatesHistoriesByTheirOwnDefault) {
  const auto history = [](double speed_up, const std::string& after, double ratio = 0) {
    std::string csv = "time [s],major [log],minor [log]\n";
    for (int stage = 0; stage <= 80; ++stage)
      csv += text("{},{},{}\n", 0.1 * stage, 0.004 * stage + speed_up * std::pow(std::max(stage - 60, 0), 2),
                  ratio * 0.004 * stage);
    return csv + after;
  };
  scratch_.write("tests/A-1.csv", history(0.0005, ""));
  scratch_.write("tests/A-2.csv", history(0.0005, "8.1,1.4,0\n8.2,1.9,0\n", 0.01));
  scratch_.write("tests/B-1.csv", history(0, ""));
  scratch_.write("tests/notes.txt", "greased twice");
  ASSERT_EQ(run("flc tests -o tests"), 0) << errors();
  const json result = json_in("tests/result.json");
  EXPECT_EQ(result["default_method"], "rate_rise");
  EXPECT_NEAR(number(result["curves"]["rate_rise"][0]["major"]), 0.24, 0.02);
  EXPECT_NEAR(number(result["curves"]["line_fit"][0]["major"]), 0.24, 1e-3);
  EXPECT_EQ(result["curves"]["line_fit"][0]["specimens"], 2);
  EXPECT_EQ(result["specimens"][1]["last_valid_stage"], 80);
  EXPECT_EQ(result["specimens"][2]["methods"]["line_fit"]["status"], "no_neck");

  scratch_.write("tests/B-2.csv", "");
  EXPECT_EQ(run("flc tests -o tests"), 3);
  EXPECT_THAT(errors(), HasSubstr("B-2.csv:1"));
}

TEST_F(Program, InspectMeasuresNoiseAndWarnsOfAPoorRecording) {
  io::write_sequence(scratch_ / "good.nkseq", Motion(81, necking_strip));
  ASSERT_EQ(run("inspect good.nkseq --json"), 0);
  EXPECT_EQ(json_in("stdout")["warnings"], json::array());
  Random random(1);
  std::string csv = "time,major [log],minor [log]\n";
  for (int stage = 0; stage < 2000; ++stage)
    csv += text("{},{},-0.1\n", stage, 0.0002 * stage + 0.006 * random.normal());
  scratch_.write("noisy.csv", csv);
  ASSERT_EQ(run("inspect noisy.csv --json"), 0);
  EXPECT_NEAR(number(json_in("stdout")["noise"]), 0.006, 0.001);
  io::write_sequence(scratch_ / "poor.nkseq",
                     Motion(12, [](double x, double y, int stage) { return necking_strip(x, y, 8 * stage); }, 1.5));
  ASSERT_EQ(run("inspect poor.nkseq"), 0);
  EXPECT_THAT(scratch_.read("stdout"), ::testing::AllOf(HasSubstr("too coarse"), HasSubstr("too slow")));
}

TEST_F(Program, ResultsInsideACampaignNeitherAddNorHideASpecimen) {
  io::write_gom_folder(scratch_ / "tests/A-1", Motion(10, necking_strip));
  ASSERT_EQ(run("onset tests/A-1 --thickness 1 -o tests/A-1"), 0) << errors();
  for (const char* output : {"tests/out", "tests", "tests"})
    ASSERT_EQ(run(text("flc tests --thickness 1 -o {}", output)), 0) << errors();
  EXPECT_EQ(json_in("tests/result.json")["specimens"].size(), 1);
}

TEST_F(Program, KeepsNamesAsText) {
  io::write_sequence(scratch_ / "tests/=1+1,<img src=x>\x1b\xff-1.nkseq", Motion(81, necking_strip));
  ASSERT_EQ(run("flc tests -o out --thickness 1"), 0) << errors();
  EXPECT_THAT(scratch_.read("out/flc.csv"), HasSubstr(",\"'=1+1,<img"));
  EXPECT_THAT(scratch_.read("out/flc.svg"), HasSubstr("&#60;img"));
  EXPECT_THAT(scratch_.read("out/flc.svg"), Not(HasSubstr("\xff")));
  EXPECT_THAT(scratch_.read("stdout"), Not(HasSubstr("\x1b")));
}

TEST_F(Program, NeverAveragesTwoMaterials) {
  io::write_sequence(scratch_ / "tests/DP800_S050_1.nkseq", Motion(10, necking_strip));
  io::write_sequence(scratch_ / "tests/DC04_S050_1.nkseq", Motion(10, necking_strip));
  EXPECT_EQ(run("flc tests -o out"), 1);
  EXPECT_THAT(errors(), HasSubstr("A curve is for one sheet"));
  scratch_.write("tests/campaign.toml", "thickness = 1\nexclude = [\"DC04_S050_1\"]");
  EXPECT_EQ(run("flc tests -o out"), 0) << errors();
}

TEST_F(Program, TrainingStopsOnInterruptAndResumesExactly) {
  for (const char* name : {"A-1", "A-2", "A-3"})
    io::write_sequence(scratch_ / text("tests/{}.nkseq", name), Motion(81, necking_strip));
  const std::string train = "train tests --method paper --thickness 1 --width 2 --pairs 2 --steps 400 -o ";
  ASSERT_EQ(run(train + "whole.safetensors"), 0) << errors();
  // The first checkpoint shows that training has begun.
  EXPECT_EQ(shell("\"$N\" " + train +
                  "cut.safetensors & while kill -0 $! && [ ! -e cut.safetensors.checkpoint ]; do sleep 0.01; done; "
                  "kill -INT $!; wait $!"),
            1);
  EXPECT_THAT(errors(), HasSubstr("resumes"));
  ASSERT_EQ(run(train + "cut.safetensors"), 0) << errors();
  EXPECT_TRUE(scratch_.read("cut.safetensors") == scratch_.read("whole.safetensors"));

  EXPECT_EQ(run("train tests --thickness 1 -o other.safetensors"), 1);
  EXPECT_THAT(errors(), HasSubstr("no true onset"));
}

TEST_F(Program, CrossvalHoldsOutAllSheetsOfAMaterialTogether) {
  for (const auto [folder, material] : {std::array{"thin", "steel"}, {"thick", "Steel"}, {"other", "alloy"}}) {
    for (const char* name : {"A-1", "A-2"})
      io::write_sequence(scratch_ / text("{}/{}.nkseq", folder, name), Motion(81, necking_strip));
    scratch_.write(text("{}/campaign.toml", folder), text("material = \"{}\"", material));
  }
  ASSERT_EQ(run("crossval thin thick other --thickness 1 -o out --method paper --width 2 --pairs 2 --steps 5"), 0)
      << errors();
  ASSERT_EQ(shell("cp out/fold-1.safetensors out/fold-3.safetensors"), 0);
  ASSERT_EQ(run("crossval thin thick other --thickness 1 -o out --method paper --width 2 --pairs 2 --steps 5"), 0)
      << errors();
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/fold-3.safetensors"));
  const json sheets = json_in("out/crossval.json")["sheets"];
  ASSERT_EQ(sheets.size(), 3);
  EXPECT_NE(sheets[0]["model"], sheets[1]["model"]);
  EXPECT_EQ(sheets[1]["model"], sheets[2]["model"]);
  EXPECT_THAT(scratch_.read("out/" + sheets[1]["model"].get<std::string>()),
              HasSubstr(R"("training.specimens":"2")"));
  EXPECT_EQ(run("crossval thin thick -o out --method paper"), 2);
}

TEST_F(Program, ExitsWithTheDocumentedStatus) {
  ASSERT_EQ(run("simulate --help"), 0);
  EXPECT_THAT(scratch_.read("stdout"),
              ::testing::AllOf(HasSubstr("--threads"), ::testing::Not(HasSubstr("--device"))));
  EXPECT_EQ(run("--help"), 0);
  EXPECT_EQ(run("flc"), 2);
  EXPECT_EQ(run("simulate -o a --thickness 0"), 2);
  EXPECT_EQ(run("onset absent -o out"), 1);
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out"));
  EXPECT_EQ(shell("CUDA_VISIBLE_DEVICES= \"$N\" bench --device cuda"), 1);
  EXPECT_THAT(errors(), ::testing::HasSubstr("--device cuda: "));
  EXPECT_EQ(run("bench --device cpu --precision bf16"), 2);
  // Alone, without its CUDA module.
  EXPECT_EQ(shell("cp \"$N\" alone && ./alone bench --width 1 --rounds 1 --precision tf32"), 0);
  EXPECT_THAT(errors(), ::testing::HasSubstr("in fp32, since this build has no CUDA module"));
}

TEST_F(Program, BenchGivesEachSizeItsSpreadAndTheLivePercentiles) {
  ASSERT_EQ(run("bench --json --device cpu --rounds 2"), 0);
  auto figures = json_in("stdout");
  EXPECT_FALSE(figures["processor"].get<std::string>().empty());
  EXPECT_EQ(figures["shipped"]["network"]["side"], 24);
  for (const auto& size : {figures, figures["shipped"]["paper"], figures["shipped"]["network"]}) {
    for (const std::string key : {"frames_per_s", "single_frames_per_s", "train_pairs_per_s"}) {
      EXPECT_LE(size.at(key + "_range").at(0).get<double>(), size.at(key).get<double>());
      EXPECT_GE(size.at(key + "_range").at(1).get<double>(), size.at(key).get<double>());
      EXPECT_GT(size.at(key + "_of_peak").get<double>(), 0);
    }
  }
  EXPECT_LE(figures["live_ms_by_percentile"]["50"].get<double>(),
            figures["live_ms_by_percentile"]["99"].get<double>());
}

TEST_F(Program, BenchTakesTheFramesOfASpecimen) {
  ASSERT_EQ(run("simulate -o tests --widths 30 --repeats 1 --mesh 1.5 --spacing 1"), 0) << errors();
  ASSERT_EQ(run("bench --json --width 2 --rounds 1 --only inference --frames tests/S030-1.nkseq"), 0) << errors();
  EXPECT_GT(number(json_in("stdout")["frames_per_s"]), 0);
}

TEST_F(Program, InspectNamesACampaignAndALateStart) {
  ASSERT_EQ(run("simulate -o tests --widths 30 --repeats 2 --mesh 1.5 --stages 20"), 0) << errors();
  EXPECT_EQ(run("inspect tests"), 2);
  EXPECT_THAT(errors(), HasSubstr("is a campaign"));
  ASSERT_EQ(run("inspect tests/S030-1.nkseq"), 0) << errors();
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("after the undeformed one has major strain up to 0."));
}

}  // namespace
}  // namespace neckline::testing
