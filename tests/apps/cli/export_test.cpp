// What follows an evaluation: hand settings, comparison and export.

#include "io/gom_writer.h"
#include "io/sequence_file.h"
#include "io/settings.h"
#include "tests/apps/program.h"
#include "tests/support/repeats.h"

namespace neckline::testing {
namespace {

using nlohmann::json;
using ::testing::EndsWith;
using ::testing::Not;

class Export : public Program {
 protected:
  /// Of strips that neck at a major strain of 0.24.
  void write_campaign(std::initializer_list<const char*> names) const {
    int repeat = 0;
    for (const char* name : names)
      io::write_sequence(scratch_ / text("tests/{}.nkseq", name), strip_repeat(repeat++));
    scratch_.write("tests/campaign.toml", "thickness = 1.2");
  }

  void write_result(const std::string& material = "DP800") const {
    const auto point = [](const char* geometry, double major, double minor) {
      return json{{"geometry", geometry}, {"major", major}, {"minor", minor}, {"specimens", 3}};
    };
    json result{
        {"format", 1}, {"default_method", "network"}, {"onset_rule", 2}, {"fractures", {point("C", 0.4, 0.3)}}};
    result["curves"]["network"] = {point("B", 0.3, 0.05), point("A", 0.5, -0.2)};
    result["paper_curves"]["quantile_0.05"] = {point("A", 0.45, -0.2), point("B", 0.25, 0.05)};
    result["specimens"] = {{{"name", material},
                            {"material", material},
                            {"simulated", false},
                            {"strain_path", {{"major", {0, 0.1}}, {"minor", {0, -0.05}}}}}};
    scratch_.write("out/result.json", result.dump());
  }

  [[nodiscard]] std::string card(const std::string& flags) const {
    return run("export out -o card " + flags) == 0 ? scratch_.read("card") : errors();
  }
};

TEST_F(Export, WritesEachSolversOrderAndMeasure) {
  write_result();
  EXPECT_THAT(card("--format abaqus"), EndsWith("0.30000, 0.05000\n0.40000, 0.30000\n0.40000, 0.35000\n"));
  EXPECT_THAT(card("--format abaqus --fractures omit"),
              EndsWith("CRITERION=FLD\n0.50000, -0.20000\n0.30000, 0.05000\n0.30000, 0.10000\n"));
  EXPECT_THAT(
      card("--format ls-dyna --fractures omit --margin 0.1 --id 7"),
      ::testing::AllOf(
          HasSubstr("NUMFIP to -100"), HasSubstr("OpenRadioss"),
          HasSubstr("\n         7         0       1.0       1.0       0.0       0.0         0     10000\n"
                    "            -18.1269             49.1825\n"),
          EndsWith(
              "\n              5.1271             22.1403\n             10.5171             22.1403\n*END\n")));
  const std::string radioss = card("--format radioss --fractures include");
  EXPECT_THAT(
      radioss,
      HasSubstr(
          "\n             0.30000             0.40000\n             0.35000             0.40000\n/FAIL/FLD/1\n"));
  EXPECT_THAT(radioss, EndsWith("\n         1         2         1         0                 0.0                 "
                                "0.0         0         0\n"));
  EXPECT_THAT(card("--fractures omit --quantile 0.05 --extend-left=-0.3 --extend-right 0.2"),
              EndsWith("\n-0.30000,0.55000\n-0.20000,0.45000\n0.05000,0.25000\n0.20000,0.25000\n"));
  for (const char* wrong :
       {"--margin 0.35", "--margin nan", "--quantile 0.1", "--method iso", "--quantile 0.05 --method network"})
    EXPECT_EQ(run(text("export out -o card --fractures omit {}", wrong)), 2) << wrong;
  EXPECT_EQ(run("export out -o out/result.json --fractures omit"), 2);
  scratch_.write("out/result.json", scratch_.read("out/result.json").substr(0, 90));
  EXPECT_THAT(card(""), HasSubstr("result.json: is not a complete result"));
  scratch_.write("out/result.json", "*KEYWORD\n");
  EXPECT_THAT(card(""), HasSubstr("result.json: is not a result"));
}

TEST_F(Export, CardsFollowTheEndingAndSayWhatTheyAre) {
  write_result();
  for (const auto [file, words] : {std::array{"a.K", "For LCFLD"},
                                   {"a.inp", "*DAMAGE"},
                                   {"a.rad", "/FAIL/FLD"},
                                   {"a.fld", "$FORM LIMIT DIAGRAM\n"},
                                   {"a.csv", "minor [true]"}}) {
    // The second replaces the first.
    for (int time = 0; time < 2; ++time)
      ASSERT_EQ(run(text("export out --fractures omit -o {}", file)), 0) << errors();
    EXPECT_THAT(scratch_.read(file),
                ::testing::AllOf(HasSubstr(words), HasSubstr("Method: network"), HasSubstr("left out: C")));
  }
  EXPECT_THAT(card("--fractures omit --mid-surface"), HasSubstr("curvature"));
  EXPECT_THAT(card("--fractures omit --lower"), HasSubstr("needs repeats"));
}

TEST_F(Export, ACardNamesAGeometryWithoutALimitAndAllThatItLacks) {
  write_campaign({"A-1", "A-2"});
  io::write_sequence(scratch_ / "tests/B-1.nkseq", strip_repeat(0, -0.3));
  scratch_.write("tests/C-1.nkseq", "cut short");
  scratch_.write("tests/campaign.toml", "thickness = 1.2\nbatch = 'B 7'\nlower_share = 0.75");
  ASSERT_EQ(run("flc tests -o out --methods line_fit --smooth --mid-surface"), 3);
  const json result = json_in("out/result.json");
  EXPECT_EQ(result["mid_surface_curves"]["line_fit"].size(), 2);
  EXPECT_EQ(result["lowest"]["line_fit"]["major"],
            std::min(result["curves"]["line_fit"][0]["major"], result["curves"]["line_fit"][1]["major"]));
  EXPECT_THAT(card("--lower --mid-surface"),
              ::testing::AllOf(HasSubstr("Tested but without a limit: C"), HasSubstr("Thickness: 1.2 mm"),
                               HasSubstr("Batch: B 7"), HasSubstr("mid-surface"), HasSubstr("75 % of specimens")));

  std::filesystem::remove(scratch_ / "card");
  scratch_.write("tests/campaign.toml", "thickness = 1.2\nexclude = ['A-1', 'A-2']");
  ASSERT_EQ(run("flc tests -o out --methods line_fit"), 3);
  EXPECT_THAT(card("--lower"), ::testing::AllOf(HasSubstr("two geometries"), HasSubstr("needs repeats"),
                                                HasSubstr("--accept-gaps")));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "card"));
}

TEST_F(Export, WritesTheSettingsThatItReads) {
  scratch_.write("a/logo.png", "\x89PNG");
  scratch_.write(
      "a/campaign.toml",
      "batch = 4711.10\nthickness = 1.5\nsmooth = true\nexclude = ['A-2']\n[columns]\nmajor = "
      "3\n[certificate]\ndate = 2027-01-05\n"
      "logo = 'logo.png'\n[specimens.'A 1'.sections.2]\nwindows = [-9, -3, 2.5, 9]\nuse = false\nshift = 1\n");
  const io::Settings read = io::with_settings_file({}, scratch_ / "a");
  EXPECT_EQ(read.batch, "4711.10");
  EXPECT_EQ(read.certificate.date, "2027-01-05");
  EXPECT_EQ(read.of_specimen("A 1").sections.at(2).windows_mm, (std::array{-9.0, -3.0, 2.5, 9.0}));
  io::write_settings_file(scratch_ / "a", read);
  const json again = json::parse(io::settings_as_json(io::with_settings_file({}, scratch_ / "a")));
  EXPECT_EQ(again, json::parse(io::settings_as_json(read)));
  EXPECT_EQ(again["specimens"]["A 1"]["sections"]["2"].size(), 3);
  for (const auto [entry, message] : {std::array{"[certificate]\nlogo = 'gone.png'", ":2: the logo"},
                                      {"[certificate]\nlogo = 'campaign.toml'", ".png"},
                                      {"[certificate]\nlanguage = 'fr'", "en or de"},
                                      {"[specimens.A.sections.6]\nuse = true", "sections.1] to 5"},
                                      {"[specimens.A.sections.1]\nwindows = [3, 2, 1, 0]", "four rising"}}) {
    scratch_.write("a/campaign.toml", entry);
    EXPECT_THAT([&] { io::with_settings_file({}, scratch_ / "a"); }, refuses(message));
  }
}

TEST_F(Export, KeepsNamesOutOfCardsAndFormulas) {
  write_result("=1\n*END\r/&<x>");
  for (const char* format : {"ls-dyna", "ls-dyna-037", "abaqus", "radioss", "dynaform", "table"})
    EXPECT_THAT(card(text("--fractures omit --format {}", format)), HasSubstr("FLC of _1__END____x_ by network\n"));
  EXPECT_THAT(card("--format paths"), EndsWith("\"'=1\n*END\r/&<x>\",1,,0.10000,-0.05000\n"));
}

TEST_F(Export, TakesWhatIsSetByHandAndMarksIt) {
  write_campaign({"A-1", "A-2", "A-3"});
  const std::string settings =
      "thickness = 1.2\nbatch = 4711\nrolling_direction = 90\n[specimens.A-1]\nexclude = "
      "'scratched'\n[specimens.A-2]\nonset_stage "
      "= 50\nlast_stage = 75\n";
  scratch_.write("tests/campaign.toml", settings);
  ASSERT_EQ(run("flc tests -o out --methods line_fit"), 0) << errors();
  const json result = json_in("out/result.json");
  EXPECT_EQ(result["provenance"]["settings"]["batch"], "4711");
  EXPECT_EQ(result["provenance"]["command"], "neckline flc tests --methods line_fit");
  EXPECT_EQ(result["excluded"][0]["reason"], "scratched");
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("A-1 was left out by hand: scratched"));
  EXPECT_EQ(result["specimens"][0]["last_valid_stage"], 75);
  EXPECT_EQ(result["specimens"][0]["set_by_hand"].size(), 2);
  EXPECT_NEAR(number(result["specimens"][0]["methods"]["line_fit"]["major"]), 0.2, 1e-3);
  ASSERT_EQ(shell("sha256sum tests/A-3.nkseq"), 0);
  EXPECT_EQ(result["specimens"][1]["sha256"], scratch_.read("stdout").substr(0, 64));

  for (const auto [entry, message] :
       {std::array{"[specimens.A-3]\nrolling_direction = 0", "differ in rolling direction"},
        {"[specimens.A-3]\nthickness = 2", "differ in thickness"},
        {"[specimens.A-4]\nkeep = true", "\"A-4\". Did you mean A-"},
        {"[specimens.A-3]\nonset = 3", "campaign.toml:10"}}) {
    scratch_.write("tests/campaign.toml", settings + entry);
    EXPECT_EQ(run("flc tests -o out --methods line_fit"), 1);
    EXPECT_THAT(errors(), HasSubstr(message));
  }
}

TEST_F(Export, ComparesWithAnEarlierResultOrATable) {
  write_campaign({"A-1"});
  write_result();
  const auto other = [&](const std::string& flags) {
    EXPECT_EQ(run("flc tests -o now --methods line_fit --compare " + flags), 0) << errors();
    return number(json_in("now/result.json")["comparison"]["differences"][0]["other"]);
  };
  ASSERT_EQ(run("flc tests -o now --methods line_fit --compare out"), 0) << errors();
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("The results share no method"));
  ASSERT_EQ(run("flc tests -o both --methods network,line_fit"), 0) << errors();
  const double own = number(json_in("both/result.json")["curves"]["line_fit"][0]["major"]);
  EXPECT_EQ(other("both"), own);
  for (const char* input : {"both", "both/flc.csv", "both/./result.json"})
    EXPECT_EQ(run(text("flc tests -o both --compare {}", input)), 2);
  EXPECT_NEAR(other("both/flc.csv"), own, 1e-4);
  scratch_.write("named.csv",
                 "Geometry;Material;Major [true];Minor "
                 "[true]\na;DC04;0,3;-0,2\nA;DC04;0,4;-0,2\nB;DC04;0,2;0,1\nTotal;;0,9;-0,3\nMittelwert\n");
  scratch_.write("tests/campaign.toml", "thickness = 1.2\nmaterial = 'DP800'");
  EXPECT_NEAR(other("named.csv"), 0.35, 1e-9);
  EXPECT_EQ(json_in("now/result.json")["comparison"]["curve"].size(), 2);
  EXPECT_THAT(scratch_.read("stdout"),
              ::testing::AllOf(HasSubstr("materials differ"), HasSubstr("batch is undecided")));
  ASSERT_EQ(run("export out -o own.csv --fractures omit"), 0);
  EXPECT_NEAR(other("own.csv"), 0.34, 1e-3);
  scratch_.write("theirs.csv", "Our FLC\nMinor;Major\n10,0;30,0\n-10,0;30,0\n");
  EXPECT_NEAR(other("theirs.csv --compare-strain engineering-percent"), std::log(1.3), 1e-4);
  EXPECT_EQ(run("flc tests -o now --compare theirs.csv"), 1);
  EXPECT_THAT(errors(), HasSubstr("--compare-strain"));
}

TEST_F(Export, ConvertsASuppliersCurveAndDrawsItBesideACampaign) {
  write_result();
  const std::string rows = "-0.20000,0.40000\n-0.10000,0.33000\n0.04000,0.19000\n0.30000,0.31000\n";
  scratch_.write("supplier.txt", "phi b,phi a\n" + rows);
  ASSERT_EQ(run("export supplier.txt -o s.k --curve-column major=2 --curve-column minor=1 --curve-strain true"), 0)
      << errors();
  EXPECT_EQ(errors(), "");
  ASSERT_EQ(run("export s.k -o s.csv"), 0) << errors();
  EXPECT_THAT(scratch_.read("s.csv"), EndsWith("[true]\n" + rows + "0.35000,0.31000\n"));
  EXPECT_EQ(run("export s.k -o s.k --margin 0.1"), 2);
  EXPECT_EQ(run("export s.k -o s.inp --mid-surface"), 1);
  ASSERT_EQ(run("export s.k -o flat.csv --flat-sheet"), 0) << errors();
  EXPECT_THAT(scratch_.read("flat.csv"),
              ::testing::AllOf(HasSubstr("As an estimate"), HasSubstr("\n0.00000,0.19000\n")));
  ASSERT_EQ(run("export out s.k -o both.html"), 0) << errors();
  EXPECT_THAT(scratch_.read("both.html"), ::testing::AllOf(HasSubstr("<td>s.k</td>"), HasSubstr("<td>out</td>")));

  // A line across plane strain is lowered. Only a table of tests is refused for it.
  scratch_.write("coarse.csv", "minor [true],major [true]\n-0.2,0.5\n0.35,0.4\n");
  ASSERT_EQ(run("export coarse.csv -o c.csv"), 0) << errors();
  EXPECT_THAT(scratch_.read("c.csv"), ::testing::AllOf(HasSubstr("CAUTION"), HasSubstr("\n0.00000,0.30000\n")));
  scratch_.write("tests.csv", "specimen,minor [true],major [true]\nA-1,-0.2,0.5\nA-2,-0.2,0.51\nB-1,0.35,0.4\n");
  EXPECT_EQ(run("export tests.csv -o c.csv"), 1);
  EXPECT_THAT(errors(), HasSubstr("--accept-gaps"));
  scratch_.write("points.csv",
                 "specimen,minor [true],major [true]\nA-1s0,-0.2,0.5\nA-1s1,-0.2,0.51\nB-1,0,0.3\nB-1,0,0.31\n");
  EXPECT_EQ(run("export points.csv -o c.csv --lower"), 1);
  EXPECT_THAT(errors(), HasSubstr("needs repeats"));
}

TEST_F(Export, ShowsCoilsInOrderOfTheirDates) {
  for (const auto& [name, date, lowest] : {std::tuple{"late", "2027-03-01", 0.27}, {"early", "5.1.2027", 0.3}}) {
    write_result();
    json result = json_in("out/result.json");
    result["curves"]["network"][0]["major"] = lowest;
    result["provenance"]["settings"] = {{"date", date}, {"batch", text("<b>{}", name)}};
    scratch_.write(text("{}/result.json", name), result.dump());
  }
  ASSERT_EQ(run("export late early -o coils.html"), 0) << errors();
  const std::string page = scratch_.read("coils.html");
  EXPECT_LT(page.find("<td>5.1.2027</td>"), page.find("<td>2027-03-01</td>"));
  EXPECT_THAT(page, ::testing::AllOf(HasSubstr("<td>−0.030</td>"), HasSubstr("<td>&#60;b&#62;late</td>"),
                                     Not(HasSubstr("<b>"))));
}

TEST_F(Export, ListsEachSpecimenWithItsLimitOrItsReason) {
  write_campaign({"=A-1", "=A-2", "=A-3"});
  std::filesystem::copy(scratch_ / "tests/=A-1.nkseq", scratch_ / "tests/=A-4.nkseq");
  scratch_.write("tests/B-1.nkseq", "cut short");
  scratch_.write("tests/campaign.toml", "thickness = 1.2\n[specimens.'=A-3']\nexclude = 'bent, and scratched'");
  ASSERT_EQ(run("flc tests -o out --methods line_fit"), 3);
  const double major = number(json_in("out/result.json")["specimens"][0]["methods"]["line_fit"]["major"]);
  EXPECT_THAT(scratch_.read("out/specimens.csv"),
              ::testing::AllOf(HasSubstr(text("\n'=A-1,'=A,line_fit,necked,{:.5f},", major)),
                               ::testing::ContainsRegex("\n'=A-4,'=A,line_fit,left_out,,,,,[a-z ]*,it is a copy"),
                               HasSubstr("\nB-1,B,line_fit,invalid,,,,,,"),
                               EndsWith("\n'=A-3,'=A,line_fit,left_out,,,,,,\"by hand: bent, and scratched\"\n")));
  EXPECT_EQ(run("export out/specimens.csv -o card.k"), 2);
  ASSERT_EQ(run("onset tests/=A-1.nkseq -o out --methods line_fit"), 0) << errors();
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out/specimens.csv"));
}

TEST_F(Export, KnowsADoubtInTheWordsOfAnEarlierResult) {
  write_result();
  json result = json_in("out/result.json");
  result["specimens"][0]["methods"]["network"] = {
      {"status", "necked"},
      {"major", 0.3},
      {"minor", 0.05},
      {"doubts", {"Neckline's own rule sees no neck before the crack"}}};
  scratch_.write("out/result.json", result.dump());
  EXPECT_THAT(card(""), HasSubstr("neither the flanks nor the depth"));
}

TEST_F(Export, WarnsOfASpecimenThatCouldNotBeEvaluated) {
  write_result();
  json result = json_in("out/result.json");
  result["specimens"].push_back({{"name", "B-2"}, {"geometry", "B"}, {"error", "cannot be read"}});
  scratch_.write("out/result.json", result.dump());
  EXPECT_THAT(card(""), HasSubstr("CAUTION: The curve lacks B-2"));
  EXPECT_THAT(errors(), HasSubstr("B-2"));
}

TEST_F(Export, NamesTheGeometriesThatFailOrLeaveABatchUndecided) {
  write_campaign({"A-1"});
  scratch_.write("theirs.csv", "Geometry;Major [true];Minor [true]\nA;0,2;-0,2\nB;0,2;0,1\n");
  ASSERT_EQ(run("flc tests -o out --methods line_fit --compare theirs.csv"), 0) << errors();
  EXPECT_THAT(scratch_.read("stdout"), HasSubstr("Undecided because of scatter or too few specimens: A."));
  scratch_.write("theirs.csv", "Geometry;Major [true];Minor [true]\nA;0,4;-0,2\nB;0,2;0,1\n");
  ASSERT_EQ(run("flc tests -o out --methods line_fit --compare theirs.csv"), 0) << errors();
  EXPECT_THAT(scratch_.read("out/certificate.html"),
              ::testing::AllOf(HasSubstr("by more than the tolerance: A."), HasSubstr("<td>rejected</td>")));
}

TEST_F(Export, SaysAFaultThatAllSpecimensShareOnce) {
  for (const char* name : {"A-1", "A-2"})
    io::write_sequence(scratch_ / text("tests/{}.nkseq", name), strip_repeat(0));
  EXPECT_EQ(run("flc tests -o out --methods line_fit"), 1);
  EXPECT_THAT(errors(), ::testing::AllOf(HasSubstr("each specimen: "), Not(HasSubstr("A-2"))));
}

TEST_F(Export, AFullDiskLeavesAllEarlierResults) {
  write_campaign({"A-1"});
  ASSERT_EQ(run("flc tests -o out --methods line_fit"), 0);
  ASSERT_EQ(shell("cp -r out before"), 0);
  // The small files fit under this limit, and the report does not.
  EXPECT_EQ(shell(R"(trap '' XFSZ; ulimit -f 40; "$N" flc tests -o out --methods two_zone)"), 1);
  EXPECT_THAT(errors(), HasSubstr("cannot be written"));
  EXPECT_EQ(shell("diff -r before out"), 0) << scratch_.read("stdout");
}

TEST_F(Export, WritesMasksAsImagesAndArrays) {
  write_campaign({"A-1"});
  ASSERT_EQ(run("export tests/A-1.nkseq -o arrays --format npy --thickness 1.2 --punch-speed 3"), 0) << errors();
  const int stages = 81 - json_in("arrays/grid.json")["first_stage"].get<int>();
  const std::string masks = scratch_.read("arrays/mask.npy");
  EXPECT_THAT(masks, HasSubstr(text("'shape': ({}, 31, 61)", stages)));
  ASSERT_EQ(masks.size(), 128 + stages * 31 * 61);
  // The middle row of the last stage, at x = 3 mm and at the end.
  EXPECT_EQ(masks.end()[-16 * 61 + 36], 1);
  EXPECT_EQ(masks.end()[-16 * 61 + 55], 0);
  ASSERT_EQ(run("export tests/A-1.nkseq -o images --format png --punch-speed 3"), 0) << errors();
  EXPECT_TRUE(scratch_.read("images/probability_00080.png").starts_with("\x89PNG"));
}

}  // namespace
}  // namespace neckline::testing
