#include <bit>

#include "engine/base/random.h"
#include "engine/base/text.h"
#include "io/dic/decimal.h"
#include "io/dic/text_table.h"
#include "io/history.h"
#include "io/open_source.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using io::Point;
using ::testing::ElementsAre;

constexpr std::string_view kFirst = "id,x [mm],y [mm],u [mm],v [mm]\n1,0.5,0,0,0\n2,1.5,0,0,0\n3,0.5,1,0,0\n";
constexpr std::string_view kSecond =
    "id,x [mm],y [mm],u [mm],v [mm]\n1,0.5,0,0.25,0\n2,1.5,0,0.5,0\n3,0.5,1,0.25,-0.125\n";
const std::vector<Point> moved_points{{0.75F, 0, 0}, {2, 0, 0}, {0.75F, 0.875F, 0}};

std::string gom(double time, int index, std::string_view points) {
  return text(
      "# Units: length:mm angle:deg time:s \n# Stage: Stufe {1}\nstage;index;relative_time;date\n"
      "\"Stufe {1}\";{1};{0:.4f};\"2024-01-01T10:00:00.000\"\n# Name : Fläche 1\n{2}",
      time, index, points);
}

class Tables : public ::testing::Test {
 protected:
  [[nodiscard]] auto open(const io::Settings& settings = {}) const {
    return io::open_source(scratch_.path(), settings);
  }
  void write(std::string_view first, std::string_view second) const {
    scratch_.write("s_0.csv", first);
    scratch_.write("s_1.csv", second);
  }
  [[nodiscard]] auto reading(const io::Settings& settings = {}) const {
    return [this, settings] { return open(settings)->read(1); };
  }

  Scratch scratch_;
};

TEST(Decimals, AreReadToTheBitAsTheStandardLibraryDoes) {
  std::vector<std::string> words{"",   "-",     "-0.0", ".5",  "5.",    "5.;", "1e3",  "1.5E-3",
                                 "1e", "1.2.3", "+1",   "nan", "1e999", "--1", "0x10", "999999999999999"};
  for (Random random(1); words.size() < 20'000;)
    words.push_back(text("{:.{}f};", random.normal() * std::pow(10, random.below(24) - 4), random.below(20)));
  for (const std::string& word : words) {
    double got = 7, wanted = 7;
    const char* end = word.c_str() + word.size();
    ASSERT_EQ(io::read_decimal(word.c_str(), end, got), std::from_chars(word.c_str(), end, wanted)) << word;
    ASSERT_EQ(std::bit_cast<std::uint64_t>(got), std::bit_cast<std::uint64_t>(wanted)) << word;
  }
}

TEST_F(Tables, ReadTheSameHoweverTheyWereSaved) {
  for (const std::string_view second : std::initializer_list<std::string_view>{
           kSecond, "id;x [mm];y [mm];u [mm];v [mm]\n1;0,5;0;0,25;0\n2;1,5;0;0,5;0\n3;0,5;1;0,25;-0,125\n",
           ("\xEF\xBB\xBFID\tX (mm)\tY (mm)\tU (mm)\tV (mm)\r\n"
            "1\t.5\t0\t.25\t0\r\n2\t1.5\t0\t.5\t0\r\n3\t.5\t1\t.25\t-.125"),
           ("Test 7, x and y in mm\n\n,,,,\n"
            "id,x,y,u,v,\n1,0.5,0,0.25,0,\n\n,,,,,\n2,1.5,0,0.5,0,\n3,0.5,1,0.25,-0.125,\n"),
           "  id  x [mm]  y [mm]  u  v\r 1  0.5 0 0.25 0\r 2 1.5 0 5E-1 0\r 3 +0.5 1 0.25 -0.125\r",
           "v,u,n,y,x,id\n\"-0,125\",\"0,25\",\"a,b\",1,\"0,5\",3\n0,\"0,5\",,0,\"1,5\",2\n0,\"0,25\",,0,\"0,5\",1",
           "# caf\xE9\nid,x_cm,y_cm,u_um,v_um\n1,0.05,0,250,0\n2,0.15,0,500,0\n3,0.05,0.1,250,-125\n"}) {
    write(kFirst, second);
    EXPECT_EQ(open()->read(1).position, moved_points) << second;
  }
}

TEST_F(Tables, GomPositionsAreDeformedAndStagesFollowTheirOwnTime) {
  const std::string header = "id;x;y;z;displacement_x;displacement_y;displacement_z\n";
  scratch_.write("b.csv", gom(2, 1, header + "7;1.5;0;0;0.5;0;0\n9;3;0;0;1;0;0\n"));
  scratch_.write("a.csv", gom(10, 2, header + "9;4;0;1;2;0;1\n# Name : Press\nforce;raw\n12.5;3\n"));
  scratch_.write("notes.txt", "greased twice");
  const auto source = open();
  EXPECT_EQ(source->recording().format, "GOM CSV");
  EXPECT_THAT(source->recording().time_s, ElementsAre(2, 10));
  EXPECT_THAT(source->recording().reference, ElementsAre(Point{1, 0, 0}, Point{2, 0, 0}));
  EXPECT_TRUE(io::is_lost(source->read(1).position[0]));
  EXPECT_EQ(source->read(1).position[1], (Point{4, 0, 1}));
}

TEST_F(Tables, NumbersInNamesOrderStagesWithoutTime) {
  scratch_.write("test3_2.csv", kFirst);
  scratch_.write("test3_10.CSV", kSecond);
  EXPECT_THAT(open()->recording().numbers, ElementsAre(2, 10));
  EXPECT_EQ(open()->read(1).position, moved_points);
  scratch_.write("test3_10 (copy).csv", kSecond);
  EXPECT_EQ(open()->recording().stages, 2);
  scratch_.write("test3_10 (copy).csv", kFirst);
  EXPECT_THAT(reading(), refuses("order is unknown"));
}

TEST_F(Tables, ADoubledStageIsLeftOutIfTheSameAndElseRefused) {
  write(gom(1, 1, kFirst), gom(1, 2, kFirst));
  EXPECT_EQ(open()->recording().stages, 1);
  write(gom(1, 1, kFirst), gom(1, 2, kSecond));
  EXPECT_THAT(reading(), refuses("both are the stage at second 1"));
}

TEST_F(Tables, PixelsAreScaledOnlyWhenTold) {
  write("x [px],y [px],u [px],v [px]\n10,20,0,0\n", "x [px],y [px],u [px],v [px]\n10,20,2,0\n");
  EXPECT_TRUE(open()->recording().in_pixels);
  EXPECT_FALSE(open({.mm_per_px = 0.25})->recording().in_pixels);
  EXPECT_EQ(open({.mm_per_px = 0.25})->read(1).position[0], (Point{3, 5, 0}));
}

TEST_F(Tables, LostPointsAreNeverZero) {
  write(kFirst, "id,x,y,u,v,sigma\n1,0.5,0,0.25,0,0.01\n2,1.5,0,,NaN,0.01\n3,0.5,1,0,0,-1\n");
  const std::vector<Point> points = open()->read(1).position;
  EXPECT_FALSE(io::is_lost(points[0]));
  EXPECT_TRUE(io::is_lost(points[1]));
  EXPECT_TRUE(io::is_lost(points[2]));
}

TEST_F(Tables, ExportedStrainsBecomeTrueOrAreRefused) {
  const auto write_strain = [&](std::string_view unit, double value) {
    const std::string header = text("id,x [mm],y [mm],Major strain{0},Minor strain{0}\n", unit);
    write(header + "1,0,0,0,0\n", header + text("1,0,0,{},0\n", value));
  };
  for (const auto& [unit, value] :
       {std::pair{" [log]", std::log(1.4)}, {" [eng %]", 40}, {" (Green-Lagrange)", 0.48}}) {
    write_strain(unit, value);
    EXPECT_NEAR(open()->read(1).major[0], std::log(1.4), 1e-6) << unit;
  }
  write_strain(" [%]", 40);
  EXPECT_THAT(reading(), refuses("--strain"));
  EXPECT_NEAR(open({.strain = "engineering"})->read(1).major[0], std::log(1.4), 1e-6);
}

TEST_F(Tables, PositionsDoNotStandInForStrainsThatBeganEarlier) {
  write("id,x,y,major,minor\n1,1.5,0,0.2,0\n", "id,x,y,major,minor\n1,1.6,0,0.3,0\n");
  EXPECT_THAT(reading(), refuses("--strain"));
  write("id,x,y,major,minor\n1,1.5,0,0,0\n", "id,x,y,major,minor\n1,1.6,0,0.3,0\n");
  EXPECT_TRUE(open()->read(1).major.empty());
}

TEST_F(Tables, HeadersAreFoundInGermanUnderTitlesAndAboveUnits) {
  const std::string rows = "1;0;0;40;-10\n";
  for (const std::string header : {"Punkt;X [mm];Y [mm];HAUPTFORMÄNDERUNG [log. %];Nebenformaenderung [log. %]\n",
                                   "Versuch 3; x; y\nid;x;y;major;minor\n;mm;mm;[true %];[true %]\n",
                                   "sep=;\nid;x in mm;y in mm;True major strain %;True minor strain %\n"}) {
    write(header + "1;0;0;0;0\n", header + rows);
    EXPECT_FLOAT_EQ(open()->read(1).major.at(0), 0.4F) << header;
    EXPECT_FLOAT_EQ(open()->read(1).minor.at(0), -0.1F) << header;
  }
  const std::string latin = "id;x;y;Hauptform\xE4nderung [log %];Nebenform\xE4nderung [log %]\n";
  write(latin + "1;0;0;0;0\n", latin + rows);
  EXPECT_THAT(reading(), refuses("s_0.csv:1: the header is not UTF-8 text. Give its encoding"));
  EXPECT_FLOAT_EQ(open({.encoding = "windows-1252"})->read(1).major.at(0), 0.4F);
}

TEST_F(Tables, ThinningOfEitherSignGivesTheMinorStrain) {
  for (const char* thinning : {"0.3", "-0.3"}) {
    write("x,y,major [log],thickness strain [log]\n0.5,0,0,0\n",
          text("x,y,major [log],thickness strain [log]\n0.5,0,0.4,{}\n", thinning));
    EXPECT_NEAR(open()->read(1).minor.at(0), -0.1, 1e-6);
  }
}

TEST_F(Tables, ShearThatNothingSettlesIsRefused) {
  write("x,y,exx,eyy,exy\n0.5,0,0,0,0\n", "x,y,exx,eyy,exy\n0.5,0,0.1,0.1,0.2\n");
  EXPECT_THAT(reading({.strain = "true"}), refuses("--shear"));
  EXPECT_FLOAT_EQ(open({.strain = "true", .shear = "tensor"})->read(1).major.at(0), 0.3F);
  EXPECT_FLOAT_EQ(open({.strain = "true", .shear = "engineering"})->read(1).major.at(0), 0.2F);
}

/// A square of 12 x 12 points, stretched along x, with `cells(x)` after id, x and y.
std::string stretched(std::string_view header, const std::function<std::string(double x)>& cells) {
  std::string content = text("id,x [mm],y [mm],{}\n", header);
  for (int id = 0; id < 144; ++id)
    content += text("{},{},{},{}\n", id, 0.5 * (id % 12), 0.5 * std::floor(id / 12.0), cells(0.5 * (id % 12)));
  return content;
}

TEST_F(Tables, PositionsCatchStrainsAndDisplacementsThatDisagree) {
  const auto write_stretch = [&](const char* header, double shift_per_mm, double strain) {
    write(stretched(header, [](double) { return "0,0,0,0"; }),
          stretched(header, [&](double x) { return text("{},0.1,{},0", shift_per_mm * x, strain); }));
  };
  write_stretch("u,v,major [log],minor [log]", 0.4, 0.48);
  EXPECT_THAT(reading(), refuses("unless they are Green-Lagrange strain"));
  EXPECT_TRUE(open({.strain = "positions"})->read(1).major.empty());
  // Displacements in pixels, though nothing says so.
  write_stretch("u,v,major,minor", 0.4 * 20, 0.336);
  EXPECT_THAT(reading(), refuses("do not match"));
  EXPECT_FLOAT_EQ(open({.strain = "true"})->read(1).major.at(0), 0.336F);
}

TEST_F(Tables, ZerosAmongStrainedPointsAreLostPoints) {
  const auto strains = [](double x) { return x < 3.9 ? "0,0" : text("{},0", 0.2 + 0.001 * x); };
  write(stretched("major [log],minor [log]", [](double) { return "0,0"; }),
        stretched("major [log],minor [log]", strains));
  EXPECT_EQ(open()->recording().reference.size(), 4 * 12);
  EXPECT_GT(std::ranges::min(open()->read(1).major), 0.2);
}

TEST_F(Tables, APointThatTheFirstStageLacksIsStillFollowed) {
  write("id,x [mm],y [mm],u [mm],v [mm]\n1,0.5,0,0,0\n3,0.5,1,0,0\n", kSecond);
  EXPECT_EQ(open()->read(1).position, moved_points);
}

TEST_F(Tables, HistoriesAreSortedAndCleanedOrRefused) {
  const auto history = [&](std::string_view content, const io::Settings& settings = {}) {
    scratch_.write("S050-1.csv", content);
    return io::read_history(scratch_ / "S050-1.csv", settings);
  };
  const io::History read =
      history("Zeit [ms];Hauptformänderung [%];Nebenformänderung [%]\n500;40;-10\n0;0;0\n250;;\n500;40;-10\n",
              {.strain = "engineering"});
  EXPECT_THAT(read.recording.time_s, ElementsAre(0, 0.5));
  EXPECT_DOUBLE_EQ(read.major.at(1), std::log(1.4));
  EXPECT_THAT([&] { history("time,major,minor\n0,0,0\n1,0.4,0\n"); }, refuses("--strain"));
  EXPECT_THAT([&] { history("time,major [log],minor [log]\n0,0,0\n0,0.4,0\n"); },
              refuses("S050-1.csv:3: an earlier row"));
  EXPECT_THAT([&] { history("time,major [log],minor [log]\n0,0,0\n1,0,0.4\n"); }, refuses("swapped"));
  EXPECT_THAT([&] { history("major [log],minor [log]\n0,0\n"); }, refuses("nor a time"));
}

TEST_F(Tables, BadInputNamesFileLineAndCause) {
  for (const auto& [second, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"id,x,y,u,v\n1,0.5,0,0,0\n2,1.5,oops,0,0\n", "s_1.csv:3: \"oops\" is not a number"},
           {"id,x,y,u,v\n1,0.5,0,0,0\n\n2,1.5,0", "s_1.csv:4: this row has 3 cells"},
           {"id,x,y,u,v\n1,0,5,0,0,25,0\n", "s_1.csv:2: this row has 7 cells"},
           {"id;x;y;u;v\n1;0.5;0;1,234;0\n", "s_1.csv:2: \"1,234\" is ambiguous"},
           {"id,x,y,u,v\n1,0.5,0,0,0\n1,0.5,0,1,0\n", "s_1.csv:3: this point is on line 2 too"},
           {"id,x,X,y,u,v\n", "s_1.csv:1: columns 2 and 3 hold the same quantity"},
           {"id,x [ft],y,u,v\n1,0.5,0,0,0\n", "not a known unit"},
           {"id,x,y,u,v\n1,9.5,3,0.25,0\n", "neither stay constant nor follow"},
           {"time,id,x,y,u,v\n1,1,0.5,0,0,0\n2,1,0.5,0,0,0\n", "s_1.csv:3: another stage begins"},
           {gom(1, 1, "id;x;y\n1;0;0\n# Name : Other\nid;x;y\n"), "s_1.csv:9: a second block"},
           {"", "s_1.csv:1: no header row"}}) {
    write(kFirst, second);
    EXPECT_THAT(reading(), refuses(message));
  }
}

TEST_F(Tables, DamagedFilesAreReadOrRefusedButNothingWorse) {
  constexpr std::string_view kBytes{"\0\n\r\",;\t #[(-.e9x\xFF", 17};
  Random random(11);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::array files{gom(0, 1, kFirst), gom(1, 2, kSecond)};
    std::string& victim = files[round % 2];
    for (int edit = 0; edit < 3; ++edit) victim[random.below(victim.size())] = kBytes[random.below(kBytes.size())];
    if (random.chance(0.2)) victim.resize(random.below(victim.size()));
    write(files[0], files[1]);
    try {
      const auto source = open();
      EXPECT_EQ(source->read(1).position.size(), source->recording().reference.size());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
  EXPECT_LT(refused, 400);
}

TEST(Aramis, AFacetWithoutStrainKeepsItsPosition) {
  const Scratch scratch;
  const auto table = [&](const std::string& last_row) {
    scratch.write("a.txt",
                  "# Index_x, Index_y, Coordinate-undef (x,y,z), Coord-def (x,y,z), Displ(x,y,z), Strain "
                  "(x,y,xy,Major, Minor, Thicknessreduction)\n"
                  "1 1  0.5 0.5 0.0  0.6 0.5 0.0  0.1 0.0 0.0  2.0 -1.0 0.0 2.0 -1.0 1.0\n" +
                      last_row);
    return io::read_text_table(scratch / "a.txt", {});
  };
  const io::PointTable read = table("2 1  1.5 0.5 0.0  1.7 0.5 0.0  0.2 0.0 0.0      \n");
  EXPECT_EQ(read[io::Quantity::u].values.at(1), 0.2);
  EXPECT_TRUE(std::isnan(read[io::Quantity::major].values.at(1)));
  EXPECT_THAT([&] { table("2 1  1.5 0.5 0.0  1.7 0.5 0.0  0.2 0.0 0.0  2.0\n"); },
              refuses("a.txt:3: this row has 12 cells"));
}

}  // namespace
}  // namespace neckline::testing
