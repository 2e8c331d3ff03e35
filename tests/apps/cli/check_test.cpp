// From curves to a part: the flat sheet, envelopes, and `check`.

#include "io/sequence_file.h"
#include "tests/apps/program.h"

#include "tests/support/motion.h"

namespace neckline::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;

class CheckedParts : public Program {
 protected:
  void SetUp() override { scratch_.write("curve.csv", "minor [true],major [true]\n-0.2,0.5\n0,0.3\n0.35,0.37\n"); }

  [[nodiscard]] nlohmann::json checked(const std::string& table, int status, const std::string& flags = "") const {
    scratch_.write("part.csv", table);
    EXPECT_EQ(run("check part.csv --curve curve.csv -o out " + flags), status) << errors();
    return json_in("out/check.json");
  }

  /// Histories that neck at a major strain of about `limit`, after a biaxial start of 0.02.
  void write_campaign(const std::string& folder, double limit, const char* material) const {
    for (const auto& [name, ratio] : {std::pair{"A-1", -0.4}, {"A-2", -0.41}, {"B-1", 0.05}, {"B-2", 0.06}}) {
      std::string rows = "time [s],major [true],minor [true]\n";
      for (int stage = 0; stage < 100; ++stage) {
        const double even = limit * (1 - ratio) * stage / 84;
        rows += text("{},{:.5f},{:.5f}\n", stage / 20.0, even + 0.3 * std::pow(std::max(stage - 84, 0) / 20.0, 2),
                     ratio * even + std::min(even, 0.02));
      }
      scratch_.write(text("{}/{}.csv", folder, name), rows);
    }
    scratch_.write(folder + "/campaign.toml", text("material = '{}'", material));
    ASSERT_EQ(run(text("flc {0} -o {0}/out --methods line_fit", folder)), 0) << errors();
  }
};

TEST_F(CheckedParts, GetAMarginAndAClassForEachPoint) {
  const nlohmann::json json = checked(
      "element,major [true],minor "
      "[true],x,y\n7,0.1,0,0,0\n8,0.36,-0.1,1,0\n9,0.32,0,0,1\n10,0.7,-0.5,1,1\n11,,,2,2\n",
      4);
  EXPECT_EQ(json["points_over"], 2);
  EXPECT_EQ(json["points_marginal"], 1);
  EXPECT_EQ(json["points_without_strain"], 1);
  // The left end rises as that of a card does, and allows 0.65 there.
  EXPECT_EQ(json["worst"][0]["id"], 10);
  EXPECT_NEAR(number(json["worst"][0]["margin"]), -0.05, 1e-5);
  EXPECT_EQ(json["worst"][0]["flags"], "beyond_curve");
  EXPECT_NEAR(number(json["worst"][1]["margin"]), -0.02, 1e-5);
  EXPECT_THAT(scratch_.read("out/check.csv"),
              HasSubstr("\n8,0.36000,-0.10000,0.40000,0.04000,marginal,,1.00000,0.00000,0.00000,22.8948"));
  EXPECT_THAT(scratch_.read("out/check.html"), HasSubstr("NOT SAFE"));
  EXPECT_EQ(checked("major [true],minor [true]\n0.2,0.1\n", 0)["points_safe"], 1);
  EXPECT_EQ(checked("major [true],minor [true]\n0.2,0.1\n", 0, "--margin 0.15")["points_marginal"], 1);
  EXPECT_EQ(checked("major [true],minor [true]\n0.2,0.1\n", 4, "--max-thinning 25")["points_too_thin"], 1);
  EXPECT_EQ(run("check out/check.csv --curve curve.csv -o out"), 2);
}

TEST_F(CheckedParts, AreNotCalledSafeIfAPointHasNoStrain) {
  const auto verdict = [&](const char* row, int status) {
    return checked(text("major [true],minor [true]\n0.1,0\n{}\n", row), status)["verdict"];
  };
  EXPECT_EQ(verdict("# Is this all?", 0), "SAFE");
  for (const char* row : {",0", "nan,0", "#N/A,0", "\"#NV\",0"}) EXPECT_EQ(verdict(row, 3), "INCOMPLETE") << row;
}

TEST_F(CheckedParts, AreRefusedIfASpreadsheetErrorStartsARowOfTheCurve) {
  scratch_.write("part.csv", "major [true],minor [true]\n0.25,0\n");
  for (const char* error : {"#DIV/0!", "#NAME?", "#WERT!", "#N/A"}) {
    scratch_.write("curve.csv", text("minor [true],major [true]\n-0.2,0.5\n{},0.2\n0.02,0.3\n0.35,0.37\n", error));
    EXPECT_EQ(run("check part.csv --curve curve.csv -o out"), 1) << error;
    EXPECT_THAT(errors(), HasSubstr("curve.csv:3"));
  }
}

TEST_F(CheckedParts, AreTheSameHoweverASpreadsheetSavesThem) {
  const nlohmann::json clean = checked("id,major [eng %],minor [eng %]\n=A1,25.5,1.5\n<b>,40,0\n", 4)["worst"];
  EXPECT_THAT(scratch_.read("out/check.csv"), HasSubstr("\n'=A1,"));
  EXPECT_THAT(scratch_.read("out/check.html"), ::testing::Not(HasSubstr("<b>")));
  EXPECT_NEAR(number(clean[0]["margin"]), 0.3 - std::log(1.4), 1e-5);
  EXPECT_EQ(checked("Door panel\r\n\r\nMINOR [eng %];ID;Major [eng "
                    "%]\r\n1,5;=A1;25,5\r\n;;\r\n0;<b>;40\r\n1,5;Total;65,5\r\n",
                    4)["worst"],
            clean);
}

TEST_F(CheckedParts, AreRefusedWhereTheStrainsAreInDoubt) {
  for (const auto& [table, cause] :
       {std::pair{"major,minor\n0.1,0\n", "--strain"},
        {"major [true],minor [true]\n25,1\n", "part.csv:2"},
        {"major [true],minor [true]\n0,25,0,1\n",
         "part.csv:2: this row has 4 cells, but the header has 2. If the numbers have decimal commas"},
        {"x,y\n0,0\n1,0\n0,1\n", "no major and minor"},
        {"major [true],minor [true]\n0,0\n", "no strain"}}) {
    scratch_.write("part.csv", table);
    EXPECT_EQ(run("check part.csv --curve curve.csv -o out"), 1) << table;
    EXPECT_THAT(errors(), HasSubstr(cause));
  }
  scratch_.write("curve.csv", "specimen,minor [true],major [true]\nA-1,-0.2,0.5\nA-2,-0.2,0.5\nB-1,0.35,0.37\n");
  EXPECT_EQ(run("check part.csv --curve curve.csv -o out"), 1);
  EXPECT_THAT(errors(), HasSubstr("--accept-gaps"));
}

TEST_F(CheckedParts, GetTheMinimumOfATableAtPlaneStrainToo) {
  scratch_.write("curve.csv", "minor [true],major [true]\n-0.1,0.4\n0.04,0.22\n0.3,0.35\n");
  EXPECT_NEAR(number(checked("major [true],minor [true]\n0.23,0\n", 4)["worst"][0]["margin"]), -0.01, 1e-5);
}

TEST_F(CheckedParts, ShowWhereAStrainPathIsBent) {
  const nlohmann::json json =
      checked("id,stage,major [true],minor [true]\n1,1,0.1,0.1\n2,1,0.1,0\n1,2,0.21,0\n2,2,0.2,0\n", 0);
  EXPECT_EQ(json["points"], 2);
  EXPECT_EQ(json["points_bent_path"], 1);
  EXPECT_EQ(json["worst"][0]["flags"], "bent_path");
  EXPECT_EQ(json["worst"][0]["class"], "marginal");
  EXPECT_EQ(json["worst"][1]["class"], "safe");

  io::write_sequence(scratch_ / "strip.nkseq", Motion(81, necking_strip));
  ASSERT_EQ(run("check strip.nkseq --curve curve.csv -o out"), 4) << errors();
  EXPECT_NEAR(number(json_in("out/check.json")["worst"][0]["position"][0]), 3, 0.3);
  EXPECT_EQ(json_in("out/check.json")["points_bent_path"], 0);
}

TEST_F(CheckedParts, AreHeldAgainstTheLowestOfAllCurves) {
  write_campaign("a", 0.3, "DC04");
  write_campaign("b", 0.25, "dc04");
  const nlohmann::json result = json_in("b/out/result.json"), measured = result["curves"]["line_fit"][1],
                       flat = result["flat_sheet_curves"]["line_fit"][1];
  EXPECT_NEAR(number(measured["minor"]) - number(flat["minor"]), 0.02, 1e-3);
  ASSERT_EQ(run("export a/out b/out --flat-sheet -o card.csv"), 0) << errors();
  EXPECT_THAT(scratch_.read("card.csv"),
              AllOf(HasSubstr("contact"), HasSubstr(text("\n{:.3f}", number(flat["minor"]) - 5e-4)),
                    EndsWith(text(",{:.5f}\n", number(flat["major"])))));
  ASSERT_EQ(run("export a/out b/out -o curves.html"), 0) << errors();
  EXPECT_THAT(scratch_.read("curves.html"),
              AllOf(HasSubstr("DC04"), HasSubstr("dc04"), HasSubstr("lower envelope")));

  scratch_.write("part.csv",
                 text("major [true],minor [true]\n{},{}\n", number(flat["major"]) - 1e-3, number(flat["minor"])));
  EXPECT_EQ(run("check part.csv --curve a/out -o out"), 0) << errors();
  EXPECT_EQ(run("check part.csv --curve a/out b/out -o out"), 4) << errors();
  EXPECT_EQ(run("check part.csv --curve b/out/flc.csv -o out"), 2);
  write_campaign("c", 0.3, "DP800");
  EXPECT_EQ(run("check part.csv --curve a/out c/out -o out"), 1);
  EXPECT_EQ(run("check part.csv --curve a/out c/out --mix-materials -o out"), 0) << errors();
}

TEST_F(CheckedParts, AreHeldAgainstTheMidSurfaceAndAMovedCurveWithoutTheEarlyStages) {
  write_campaign("a", 0.3, "DC04");
  nlohmann::json result = json_in("a/out/result.json");
  const nlohmann::json lowest = result["curves"]["line_fit"][1];
  ASSERT_GT(number(lowest["minor"]), 0.02);
  const auto margins = [&](double curvature) {
    for (nlohmann::json& specimen : result["specimens"]) {
      specimen["thickness"] = 2;
      specimen["curvature"] = {{"major", curvature}, {"minor", 0}};
      for (const char* strain : {"major", "minor"}) {
        nlohmann::json& path = specimen["strain_path"][strain];
        std::fill(path.begin() + 1, path.begin() + 40, nlohmann::json(path[40]));
      }
    }
    scratch_.write("late.json", result.dump());
    scratch_.write("part.csv", text("id,major [true],minor [true]\n1,0.1,0\n2,0.1,{}\n", number(lowest["minor"])));
    EXPECT_EQ(run("check part.csv --curve late.json -o out"), 0) << errors();
    const nlohmann::json json = json_in("out/check.json");
    EXPECT_THAT(json["findings"].dump(), HasSubstr("no flat-sheet curve"));
    return std::array{number(json["worst"][0]["margin"]), number(json["worst"][1]["margin"])};
  };
  const auto outer = margins(0), mid = margins(1.0 / 50);
  // Plane strain gets the limit of the minimum, although that was measured further right.
  EXPECT_NEAR(outer[0], outer[1], 1e-4);
  const double half_thickness = std::exp(-number(lowest["major"]) - number(lowest["minor"]));
  EXPECT_NEAR(mid[0] - outer[0], std::log1p(-half_thickness / 50), 1e-3);
}

}  // namespace
}  // namespace neckline::testing
