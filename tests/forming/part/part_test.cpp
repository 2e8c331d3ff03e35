// Layers, steps, meshes that change, and what each reader refuses.

#include "io/sequence_file.h"
#include "tests/support/motion.h"
#include "tests/support/parts.h"

namespace neckline::testing {
namespace {

using forming::Flag;
using forming::Part;
using forming::PartVerdict;
using forming::Safety;
using ::testing::ElementsAre;

class Parts : public ::testing::Test {
 protected:
  Part check(const std::string& content, const io::PartOptions& options = {}, const char* file = "part.csv") const {
    scratch_.write(file, content);
    return checked_part(scratch_ / file, options);
  }

  static std::vector<Safety> classes(const Part& part) {
    std::vector<Safety> all(part.points.size());
    std::ranges::transform(part.points, all.begin(), &Part::Point::safety);
    return all;
  }

  /// A strip of nodes 1 to 5 at y = 0, 11 to 15 at y = 1, and 21 to 25 between them. Each shell is its id, its
  /// part, its four nodes, and its strain along x in thousandths.
  static std::string dynain(const std::vector<std::array<int, 7>>& shells, double thickness = 1) {
    std::string nodes = "*KEYWORD\n*NODE\n", elements = "*ELEMENT_SHELL_THICKNESS\n",
                strains = "*INITIAL_STRAIN_SHELL\n";
    for (int x = 1; x <= 5; ++x) nodes += text("{0},{0},0,0\n1{0},{0},1,0\n2{0},{0},0.5,0\n", x);
    for (const auto [id, part, a, b, c, d, strain] : shells) {
      elements += text("{},{},{},{},{},{}\n{:.6f}\n", id, part, a, b, c, d, thickness * std::exp(-strain / 1e3));
      if (strain >= 0) strains += text("{0}\n{1},0,0,0,0,0\n{1},0,0,0,0,0\n", id, strain / 1e3);
    }
    return nodes + elements + strains + "*END\n";
  }

  Scratch scratch_;
};

TEST_F(Parts, AreJudgedByTheMiddleOfTheSheet) {
  using enum Safety;
  const Part part = check(
      "id,layer,major [true],minor [true]\n"
      "bent,top,0.3,0\nbent,bottom,0,-0.25\nthin,top,0.25,0\nthin,bottom,0.19,0\nhalf,bottom,0.01,0\n"
      "whole,top,0.1,0\nwhole,mid,0.05,0\nunknown,1,0.25,0\nunknown,2,0,0\ntwice,top,0.3,0\ntwice,top,0,0\ntwice,"
      "bottom,0,0\n");
  EXPECT_THAT(classes(part), ElementsAre(marginal, over, unchecked, safe, over, over));
  EXPECT_TRUE(part.points[0].flags.has(Flag::surface_over));
  EXPECT_TRUE(part.points[2].flags.has(Flag::one_surface));
  EXPECT_THAT(
      classes(check("MajorTop [true],MinorTop [true],major (true bottom),minor (true bottom)\n0.25,0,0.01,0\n")),
      ElementsAre(marginal));
}

TEST_F(Parts, CannotNeckWhereTheyDoNotThin) {
  const Part part = check("major [true],minor [true]\n0.9,-0.91\n0.2,-0.5\n0.9,-0.7\n0.3,-0.2\n0.005,0\n0.1,0\n");
  using enum Safety;
  EXPECT_THAT(classes(part), ElementsAre(safe, safe, over, safe, safe, safe));
  EXPECT_THAT(part.zones, ElementsAre(1, 1, 2, 2));
}

TEST_F(Parts, AreUncheckedWhereAHistoryStops) {
  const std::string head = "id,time,major [true],minor [true]\n1,1,0.01,0\n1,2,0.02,0\n1,3,0.03,0\n";
  for (const auto& [rows, flag] : {std::pair{"2,1,0.1,0\n2,2,0.1,0\n", Flag::lost},
                                   {"2,1,0.1,0\n2,3,0.1,0\n", Flag::lost},
                                   {"2,2,0.1,0\n2,3,0,0\n", Flag::deleted},
                                   {"2,,0.1,0\n", Flag::without_step},
                                   {"#2,3,0.1,#N/A\n", Flag::without_strain},
                                   {"#2,3,,\n", Flag::without_strain}}) {
    const Part part = check(head + rows);
    EXPECT_THAT(classes(part), ElementsAre(Safety::safe, Safety::unchecked)) << rows;
    EXPECT_EQ(part.count(flag), 1) << rows;
  }
  EXPECT_EQ(check("id,t,major [true],minor [true]\n1,1,0.01,0\n2,1,0.1,0\n1,2,0.02,0\n").verdict(),
            PartVerdict::incomplete);
  EXPECT_EQ(check("id,STATUS,major [true],minor [true]\n1,0,0.1,0\n").verdict(), PartVerdict::incomplete);
}

TEST_F(Parts, TellASplitElementFromADeletedOne) {
  const auto steps = [&](int first_strain, std::vector<std::array<int, 7>> second) {
    scratch_.write("steps/1.dynain", dynain({{1, 1, 1, 2, 12, 11, first_strain},
                                             {2, 1, 2, 3, 13, 12, 50},
                                             {3, 1, 3, 4, 14, 13, 50},
                                             {4, 1, 4, 5, 15, 14, 50}}));
    second.insert(second.end(), {{2, 1, 2, 3, 13, 12, 60}, {3, 1, 3, 4, 14, 13, 60}});
    for (const char* name : {"steps/2.dynain", "steps/3.dynain"}) scratch_.write(name, dynain(second));
    return checked_part(scratch_ / "steps");
  };
  const std::array<int, 7> lower{5, 1, 1, 2, 22, 21, 60}, upper{6, 1, 21, 22, 12, 11, 60},
      last{4, 1, 4, 5, 15, 14, 60};
  const Part refined = steps(50, {lower, upper, last});
  EXPECT_EQ(refined.count(Safety::safe), 5);
  EXPECT_EQ(refined.verdict(), PartVerdict::safe);
  EXPECT_EQ(steps(180, {lower, upper, last}).verdict(), PartVerdict::marginal);
  const Part was_over = steps(250, {lower, upper, last});
  ASSERT_EQ(was_over.hot_spots.size(), 1);
  EXPECT_EQ(was_over.points[was_over.hot_spots[0].worst].id, 1);
  EXPECT_NEAR(was_over.hot_spots[0].area, 1, 1e-6);
  for (const Part& part : {steps(50, {lower, upper}), steps(50, {last})}) {
    EXPECT_EQ(part.count(Flag::deleted), 1);
    EXPECT_EQ(part.verdict(), PartVerdict::incomplete);
  }
}

TEST_F(Parts, CanBeChosenFromAmongTools) {
  const std::string file = dynain({{1, 7, 1, 2, 12, 11, 50}, {2, 8, 2, 3, 13, 12, -1}});
  EXPECT_EQ(check(file, {}, "dynain").verdict(), PartVerdict::incomplete);
  EXPECT_EQ(check(file, {.part_ids = {"7"}}, "dynain").verdict(), PartVerdict::safe);
  EXPECT_THAT([&] { check(file, {.part_ids = {"7", "9"}}, "dynain"); }, refuses<UsageError>("7, 8"));
}

TEST_F(Parts, DoNotPassACurveForThickerSheet) {
  forming::CheckLimits limits = part_limits();
  limits.thickness_mm = 1.2;
  const auto verdict = [&](double thickness, std::optional<double> said) {
    scratch_.write("dynain", dynain({{1, 1, 1, 2, 12, 11, 150}}, thickness));
    return checked_part(scratch_ / "dynain", {.settings = {.thickness_mm = said}}, limits).verdict();
  };
  EXPECT_EQ(verdict(1.1, {}), PartVerdict::safe);
  EXPECT_EQ(verdict(1.05, {}), PartVerdict::incomplete);
  EXPECT_EQ(verdict(0, 1), PartVerdict::incomplete);
  EXPECT_EQ(verdict(0, {}), PartVerdict::safe);
}

TEST_F(Parts, HaveAHotSpotForEachConnectedPlaceWithItsPath) {
  std::string table = "id,time,x,y,major [true],minor [true]\n";
  for (int point = 0; point < 400; ++point) {
    const int x = point % 20, y = point / 20;
    const double peak = std::max(0.4 - 0.1 * std::hypot(x - 4, y - 4), 0.25 - 0.07 * std::hypot(x - 15, y - 12));
    for (const int time : {1, 2, 3})
      table += text("{},{},{},{},{},0\n", point, time, x, y, std::max(peak, 0.03) * time / 3);
  }
  const Part part = check(table);
  ASSERT_EQ(part.hot_spots.size(), 2);
  const Part::HotSpot &large = part.hot_spots[0], &small = part.hot_spots[1];
  EXPECT_EQ(std::tuple(part.points[large.worst].id, large.points, large.over_from), std::tuple(84, 21, 1));
  EXPECT_EQ(std::tuple(part.points[small.worst].id, small.points, small.points_over, small.over_from),
            std::tuple(255, 5, 1, 2));
  ASSERT_EQ(large.path.size(), 3);
  EXPECT_NEAR(large.path[0].major, 0.4 / 3, 1e-6);
  EXPECT_EQ(large.path[0].geometry, "time 1");
}

TEST_F(Parts, CountTheLostPointsOfOneDicStage) {
  const io::PartOptions options{.settings = {.strain = "true"}};
  for (const char* lost : {",,,,\n", "1,0,-1,0,0\n"})
    EXPECT_EQ(check(text("X,Y,sigma,e1,e2\n0,0,0.01,0.1,0\n{}\n2,0,0.01,0.1,0\n", lost), options)
                  .count(Safety::unchecked),
              1)
        << lost;
}

TEST_F(Parts, ReadARowOfUnitsAndIdsThatPandasHasWritten) {
  const Part part = check("id,major [true],minor [true]\n-,-,-\n12.0,0.1,0\n");
  ASSERT_EQ(part.points.size(), 1);
  EXPECT_EQ(part.points[0].id, 12);
  EXPECT_EQ(check("id,major [true],minor [true]\n1,-,-\n2,0.1,0\n").verdict(), PartVerdict::incomplete);
}

TEST_F(Parts, NameTheCrackOfARecording) {
  const auto torn = [](double x, double y, int stage) {
    return stage > 40 && std::abs(x - 3) < 1 ? io::kLostPoint : necking_strip(x, y, std::min(stage, 40));
  };
  io::write_sequence(scratch_ / "torn.nkseq", Motion(45, torn));
  const Part part = checked_part(scratch_ / "torn.nkseq");
  EXPECT_EQ(part.count(Safety::over), 0);
  EXPECT_THAT(part.facts.crack, ::testing::HasSubstr("after stage 40"));
  EXPECT_EQ(part.verdict(), PartVerdict::not_safe);
}

TEST_F(Parts, AreRefusedWithTheCause) {
  const std::string cards = dynain({{1, 1, 1, 2, 12, 11, 50}}),
                    vtk = "# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\n";
  for (const auto& [file, content, cause] : std::vector<std::array<std::string, 3>>{
           {"d3plot", "", "lasso-python"},
           {"cupA012", "", "anim_to_vtk"},
           {"cup.odb", "", "Field Output"},
           {"a.csv", "major [true],minor [true],major top [true]\n0.1,0,0.3\n", "\"major top [true]\" lacks"},
           {"a.csv", "major [true],minor [true],peak strain\n0.1,0,0.3\n", "ignore=HEADING"},
           {"a.csv", "id,major [true],minor [true]\n1,0.1,0\nMax,0.4,0\n", "a.csv:3: \"Max\" may be a point"},
           {"a.csv", "major [true],minor [true],exx\n0.05,0,0.4\n", "\"exx\" contradicts"},
           {"a.csv", "1,0.4,0\nid,major [true],minor [true]\n2,0.1,0\n", "above the header"},
           {"a.csv", "major [true],thinning [true]\n0.3,-0.1\n0.25,0.25\n", "--thinning-sign"},
           {"dynain", cards.substr(0, cards.size() - 7), "cut off"},
           {"dynain", cards.substr(0, cards.find("*INITIAL")), "STRFLG"},
           {"dynain", "*KEYWORD\n*INCLUDE\nrest.k\n" + cards, "dynain:2"},
           {"dynain", "*INITIAL_STRAIN_SOLID\n" + cards, "solid"},
           {"a.vtk", vtk + "POINTS 3 float\n0 0 0\n1 0\n", "cut off"},
           {"a.vtk", vtk + "CELLS 9000000 45000000\n", "a.vtk:5: has 9000000 entries, which is beyond the limit"}})
    EXPECT_THAT(([&, &file = file, &content = content] { check(content, {}, file.c_str()); }), refuses(cause))
        << content;
}

}  // namespace
}  // namespace neckline::testing
