// Cards as other people and programs write them.

#include "io/curve_table.h"

#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

class OtherCards : public ::testing::Test {
 protected:
  [[nodiscard]] io::CurveFile read(const std::string& content, const io::CurveReading& reading = {}) const {
    scratch_.write("card", content);
    return io::read_curve_file(scratch_ / "card", reading);
  }

  /// Each card here begins at the same point.
  void expect_first_point(const std::string& content, const io::CurveReading& reading = {}) const {
    const io::LimitRow first = read(content, reading).rows.at(0);
    EXPECT_NEAR(first.minor, -0.2, 1e-4) << content;
    EXPECT_NEAR(first.major, 0.5, 1e-4) << content;
  }

  void expect_refusal(const std::string& content, const char* cause) const {
    EXPECT_THAT([&] { std::ignore = read(content); }, refuses(cause));
  }

  Scratch scratch_;
};

TEST_F(OtherCards, OfLsDynaAreFoundBesideTheHardeningAndScaled) {
  const std::string hardening = "*KEYWORD\r\n*DEFINE_CURVE\r\n3\r\n0.0,400\r\n0.5,800\r\n",
                    limits =
                        "*define_curve_title\r\nFLC\r\n$ lcid\r\n9,0,100,100\r\n-0.18127,0.64872\r\n0,0.35\r\n";
  expect_first_point(hardening + limits + "*END");
  EXPECT_THAT(read(limits).assumption, ::testing::HasSubstr("engineering-percent"));
  const std::string fractions =
      "*DEFINE_CURVE\n         4         0       0.0       0.0       0.0       0.1\n"
      "-2.0000000000000e-014.00000000000000e-01\n  0.0  0.2\n";
  expect_refusal(fractions, "--curve-strain");
  expect_first_point(fractions, {.strain = "true"});
  expect_refusal(limits + fractions, R"(--curve-pick: "9", "4")");
  expect_first_point(limits + fractions, {.strain = "true", .pick = "4"});
  expect_refusal("*DEFINE_CURVE\n1\n-20,&top\n", "card:3: \"&top\" is not a number");
  expect_refusal("*DEFINE_CURVE\n1\n-20,0 50,0\n", "card:3");
  expect_refusal("*KEYWORD\n*DEFINE_CURVE_FLC\n1,1.0,0.2\n", "no forming limit curve");
}

TEST_F(OtherCards, InEngineeringStrainAreNotReadHigherBetweenTheirPoints) {
  const std::vector<io::LimitRow> rows = read("*DEFINE_CURVE\n1\n0,30\n60,60\n").rows;
  const auto middle = std::ranges::find_if(
      rows, [](const io::LimitRow& row) { return std::abs(row.minor - std::log(1.3)) < 1e-9; });
  ASSERT_NE(middle, rows.end());
  EXPECT_NEAR(middle->major, std::log(1.45), 1e-9);
}

TEST_F(OtherCards, MayGoOnBeyondEquibiaxialStrainButHaveNoRowSwapped) {
  const std::string rows = "minor [true],major [true]\n-0.2,0.5\n0,0.3\n0.3,0.38\n";
  expect_first_point(rows + "0.6,0.4\n");
  expect_refusal(rows + "0.35,0.1\n", "card:5");
  expect_refusal("minor [true],major [true]\n0.3,0.05\n0.4,0.2\n", "card:2");
}

TEST_F(OtherCards, OfAbaqusHaveMajorStrainFirstAndMayDependOnTemperature) {
  const std::string head = "*Material, name=DC04\n*Plastic\n180., 0.\n*Damage Initiation, criterion = FLD\n";
  expect_first_point(head + " 0.5, -0.2,\n 0.3, 0.\n*Damage Evolution, type=ENERGY\n1.\n");
  const std::string warm = head + "0.4,-0.2,20\n0.2,0,20\n0.5,-0.2,200\n0.3,0,200\n";
  expect_refusal(warm, R"("dc04 20", "dc04 200")");
  expect_first_point(warm, {.pick = "DC04 200"});
  expect_refusal("*Damage Initiation, criterion=FLSD\n500,0\n600,300\n", "no forming limit curve");
}

TEST_F(OtherCards, OfRadiossAreTheFunctionOfTheirFailureCard) {
  const std::string functions = "/FUNCT/1\nother\n-1 1\n1 2\n/FUNCT/2\n\n-0.18127 0.64872\n0 0.35\n/FAIL/FLD/5\n",
                    fields = "         2         2         1         0                 0.0                 0.0";
  expect_first_point(functions + fields + "         1\n");
  expect_refusal(functions + fields + "         2\n", "card:10: only an Istrain");
  expect_refusal(functions + fields + "\n/MOVE_FUNCT/2\nscaled\n", "MOVE_FUNCT");
}

TEST_F(OtherCards, OfAutoFormNeedATemperatureIfTheyHaveSeveral) {
  const std::string head = "HardeningCurve\n 0 0 180\nR-Values 1 1 1\n\nFailureCurve\n",
                    rows = " 0 -0.20 0.50\n 1 0 0.28\n";
  expect_first_point(head + rows + "\nOtherValues\n 0 1 2\n");
  const std::string hot =
      head + "  TemperatureDependent\n  Temperature 350\n 0 -0.2 0.4\n 1 0 0.2\n Temperature 400\n" + rows;
  expect_refusal(hot, R"(2 curves, one for each temperature. Choose one with --curve-pick: "350", "400")");
  expect_first_point(hot, {.pick = "400.0"});
  expect_refusal(head + "Keeler 0.2\n", "no forming limit curve");
  expect_refusal(head + " 0 0.5 -0.2\n", "card:6");
}

TEST_F(OtherCards, ThatAreTablesHaveTheirColumnsNamedAndMayStateTheThickness) {
  const std::string table = "# Dicke: 1,2 mm\nA;B\n-0,2;0,5\n0;0,3\n";
  expect_refusal(table, "--curve-column");
  const io::CurveReading named{.strain = "true", .columns = {{"major", "B"}, {"minor", "A"}}};
  expect_first_point(table, named);
  EXPECT_EQ(read(table, named).thickness_mm, 1.2);
  expect_first_point("-0.2 0.5\n0 0.3\n", {.strain = "true", .columns = {{"major", "2"}, {"minor", "1"}}});
  EXPECT_EQ(read("minor [true],major [true],Thickness [mm]\n-0.2,0.5,0.8\n0,0.3,\n").thickness_mm, 0.8);
}

}  // namespace
}  // namespace neckline::testing
