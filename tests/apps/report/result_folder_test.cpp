// What a command may replace, and what it leaves in a folder.

#include "io/sequence_file.h"
#include "tests/apps/program.h"
#include "tests/support/labelled.h"
#include "tests/support/repeats.h"

namespace neckline::testing {
namespace {

using ::testing::ElementsAre;

class Outputs : public Program {
 protected:
  void SetUp() override {
    io::write_sequence(scratch_ / "tests/A/1.nkseq", strip_repeat(0, -0.3));
    io::write_sequence(scratch_ / "tests/B/1.nkseq", strip_repeat(0));
    scratch_.write("tests/campaign.toml", "thickness = 1.2");
  }

  [[nodiscard]] int flc(const std::string& output) const {
    return run("flc tests --methods line_fit -o " + output);
  }

  [[nodiscard]] std::vector<std::string> files_in(const std::string& folder) const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch_ / folder))
      names.push_back(entry.path().lexically_relative(scratch_ / folder).generic_string());
    std::ranges::sort(names);
    return names;
  }

  void expect_kept(const std::string& file, const std::string& command) const {
    const std::string before = scratch_.read(file);
    EXPECT_EQ(run(command), 2) << command;
    EXPECT_THAT(errors(), HasSubstr(file + ": exists")) << command;
    EXPECT_TRUE(scratch_.read(file) == before) << command;
  }
};

TEST_F(Outputs, NeverReplaceAFileOfTheUser) {
  ASSERT_EQ(flc("out"), 0) << errors();
  for (const auto [file, command] : {std::array{"a/result.json", "flc tests -o a"},
                                     {"b/flc.csv", "flc tests -o b"},
                                     {"c/flc.svg", "flc tests -o c"},
                                     {"g/certificate.html", "flc tests -o g"},
                                     {"d/necks/A_1.png", "flc tests --methods line_fit -o d"},
                                     {"e/report.html", "onset tests/A/1.nkseq -o e"},
                                     {"e/report.html", "stages agreement tests -o e"},
                                     {"e/report.html", "stages label tests -o e/report.html"},
                                     {"f/validation.md", "validate -o f"},
                                     {"m.safetensors", "train tests -o m.safetensors"},
                                     {"m.safetensors", "stages train tests -o m.safetensors"},
                                     {"n.safetensors.checkpoint", "train tests -o n.safetensors"},
                                     {"stage_1.csv", "export out --format paths -o stage_1.csv"}}) {
    scratch_.write(file, "a week's work");
    expect_kept(file, command);
  }
  EXPECT_THAT(files_in("d"), ElementsAre("necks", "necks/A_1.png"));
  expect_kept("tests/A/1.nkseq", "export out -o tests/A/1.nkseq");
  expect_kept("tests/A/1.nkseq", "convert tests/B/1.nkseq -o tests/A/1.nkseq");
  expect_kept("out/report.html", "export out -o out/report.html");
}

TEST_F(Outputs, ReplaceACardButNotADeckThatBeginsWithOne) {
  ASSERT_EQ(flc("out"), 0) << errors();
  for (const char* format : {"table", "paths", "abaqus", "radioss", "ls-dyna", "ls-dyna"})
    EXPECT_EQ(run(text("export out -o card --format {}", format)), 0) << errors();
  const std::string card = scratch_.read("card");
  for (const std::string& edited :
       {card + "*MAT_ADD_EROSION\n", std::string(card).replace(card.rfind('.'), 1, ",")}) {
    scratch_.write("card", edited);
    expect_kept("card", "export out -o card");
  }
}

TEST_F(Outputs, AreNotNamedLikeFormatsThatTheyAreNot) {
  ASSERT_EQ(flc("out"), 0) << errors();
  for (const char* file : {"card.pdf", "card.XLSX"}) {
    EXPECT_EQ(run(text("export out -o {}", file)), 2);
    EXPECT_FALSE(exists(scratch_ / file));
  }
}

TEST_F(Outputs, AreNotWrittenAfterASlipWhichIsNamed) {
  for (const auto [command, words] : {std::array{"fcl tests -o out", "Did you mean flc?"},
                                      {"tets", "no such folder"},
                                      {"flc tests --outptu out", "Did you mean --output?"},
                                      {"stages train tests -o out --thicknes=1", "Did you mean --thickness?"}}) {
    EXPECT_EQ(run(command), 2);
    EXPECT_THAT(errors(), HasSubstr(words));
  }
  EXPECT_FALSE(exists(scratch_ / "out"));
  EXPECT_EQ(run("help flc"), 0);
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("Reading the export:"));
}

TEST_F(Outputs, ReplaceThoseOfTheRelease) {
  ASSERT_EQ(shell(R"(mkdir out && cp "$SOURCE/tests/stored/result-1.json" out/result.json &&
                     cp "$SOURCE/tests/stored/model-1.safetensors" m.safetensors)"),
            0);
  for (const char* file : {"report.html", "flc.svg", "necks/S030-1.png", "necks/photo.png"})
    scratch_.write(text("out/{}", file), "without a marker");
  scratch_.write("out/flc.csv", "method,reading,geometry,major,minor,major_deviation,specimens\n");
  EXPECT_EQ(flc("out"), 0) << errors();
  EXPECT_THAT(files_in("out/necks"), ElementsAre("A_1.png", "B_1.png", "photo.png"));
  EXPECT_EQ(run("train tests --method paper --width 1 --pairs 1 --steps 1 --views 1 -o m.safetensors"), 0)
      << errors();
}

TEST_F(Outputs, LeaveOneRunInAFolder) {
  ASSERT_EQ(flc("out"), 0) << errors();
  scratch_.write("out/necks/photo.png", "\x89PNG of the specimen");
  ASSERT_EQ(run("export out -o out/card"), 0);
  ASSERT_EQ(run("onset tests/B/1.nkseq --thickness 1.2 --methods line_fit -o out"), 0) << errors();
  EXPECT_THAT(files_in("out"),
              ElementsAre("card", "necks", "necks/1.png", "necks/photo.png", "report.html", "result.json"));
  EXPECT_THAT(errors(), HasSubstr("card: was exported before this run"));

  write_labelled_strips(scratch_, "labelled");
  ASSERT_EQ(flc("stages"), 0);
  ASSERT_EQ(run("stages agreement labelled -o stages"), 0) << errors();
  EXPECT_THAT(files_in("stages"), ElementsAre("report.html", "result.json"));
  EXPECT_EQ(flc("stages"), 0) << errors();
}

TEST_F(Outputs, InACampaignArePassedOverAndAllElseIsNamed) {
  for (const char* output : {"tests", "tests/out"}) ASSERT_EQ(flc(output), 0) << errors();
  for (const char* command : {"export tests -o tests/card.csv", "export tests --format paths -o tests/paths.csv",
                              "export tests/A/1.nkseq --thickness 1.2 --format npy -o tests/masks",
                              "stages label tests -o tests/label.html"})
    ASSERT_EQ(run(command), 0) << errors();
  scratch_.write("tests/C-1.zip", "PK");
  ASSERT_EQ(flc("out"), 3);
  const nlohmann::json result = json_in("out/result.json");
  EXPECT_EQ(result["specimens"].size(), 2);
  ASSERT_EQ(result["left_out"].size(), 1) << result["left_out"];
  EXPECT_EQ(result["left_out"][0]["name"], "C-1.zip");
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("C-1.zip was left out: archives are not read"));
}

TEST_F(Program, JudgesThePapersAnswerOnceItIsFinished) {
  // Only the last stage has a neck.
  io::write_sequence(scratch_ / "A-1.nkseq", Motion(62, [](double x, double y, int stage) {
                       return necking_strip(x, y, stage == 61 ? 66 : stage);
                     }));
  ASSERT_EQ(run("onset A-1.nkseq --thickness 1.2 --punch-speed 1 --methods paper -o out"), 0) << errors();
  const nlohmann::json specimen = json_in("out/result.json")["specimens"][0];
  ASSERT_GT(specimen["methods"]["paper"].value("fractional_stage", 0.0), 60)
      << specimen["methods"]["paper"].value("reason", "");
  EXPECT_THAT(specimen.value("left_out", ""), HasSubstr("record faster"));
}

}  // namespace
}  // namespace neckline::testing
