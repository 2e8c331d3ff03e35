// One real file from each system. Their licences keep them out of the project, so these tests skip without them;
// tests/forming/specimen/export_layouts_test.cpp has the same layouts written afresh.

#include "io/dic/geometry.h"

#include "io/open_source.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

class RealExports : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_)) GTEST_SKIP() << folder_ << " is not there";
  }
  [[nodiscard]] auto open(const std::string& name, const io::Settings& settings = {}) const {
    return io::open_source(folder_ / name, settings);
  }
  static auto valid_points(const io::Stage& stage) {
    return std::ranges::count_if(stage.position, [](const io::Point& point) { return !io::is_lost(point); });
  }

  const io::Path folder_ = NECKLINE_SOURCE_DIR "/../shared/data/formats";
};

TEST_F(RealExports, HaveTheirSystemPointsAndUnit) {
  for (const auto& [name, format, points, in_pixels] : {std::tuple{"gom-comma-0001.csv", "GOM CSV", 4090, false},
                                                        {"gom-comma-0151.csv", "GOM CSV", 4064, false},
                                                        {"gom-force-block.csv", "GOM CSV", 1711, false},
                                                        {"aramis-nodemap.txt", "CrackPy nodemap", 1431, false},
                                                        {"vic3d.csv", "VIC-3D", 1410, false},
                                                        {"vic2d.csv", "VIC-2D", 1499, false},
                                                        {"matchid.csv", "MatchID", 1499, false},
                                                        {"dice.txt", "DICe", 119, true},
                                                        {"davis.txt", "DaVis", 1499, true},
                                                        {"istra4d/series_step_10.hdf5", "Istra4D", 7040, false}}) {
    const auto source = open(name);
    EXPECT_EQ(source->recording().format, format);
    EXPECT_EQ(valid_points(source->read(0)), points) << name;
    EXPECT_EQ(source->recording().in_pixels, in_pixels) << name;
  }
  // Six of these are rows of NaN, and four of these have a MATCH of -1.
  EXPECT_EQ(open("aramis-nodemap.txt")->recording().listed_points, 1437);
  EXPECT_EQ(open("dice.txt")->recording().listed_points, 123);
  EXPECT_THAT([&] { return open("aramis6-export-template.txt"); }, refuses("no header row"));
}

TEST_F(RealExports, GomStagesAreMatchedById) {
  const Scratch scratch;
  for (const char* name : {"gom-comma-0001.csv", "gom-comma-0151.csv"})
    std::filesystem::copy(folder_ / name, scratch / name);
  const io::Stage last = io::open_source(scratch.path(), {})->read(1);
  EXPECT_EQ(valid_points(last), 4064);
  EXPECT_TRUE(io::is_lost(last.position[0]));
  EXPECT_FLOAT_EQ(last.position[2][0], 425.3251F);
}

TEST_F(RealExports, Vic3dIsHenckyOnAGridOfDeformedPlaces) {
  const auto source = open("vic3d.csv");
  const io::Stage stage = source->read(0);
  const auto first = std::ranges::find(stage.position, io::Point{-10, -10, 9.97766F}) - stage.position.begin();
  EXPECT_FLOAT_EQ(stage.major.at(first), 0.0879981F);
  EXPECT_FLOAT_EQ(stage.minor.at(first), 0.0226089F);
  EXPECT_FLOAT_EQ(source->recording().reference.at(first)[0], -10 + 0.711425F);
}

TEST_F(RealExports, UnitsAndMeasuresAreThoseOfTheSystem) {
  EXPECT_THAT(open("vic2d.csv")->recording().reference, ::testing::Contains(io::Point{-1.04003F, 1.70203F, 0}));
  EXPECT_THAT(open("dice.txt")->recording().strain_source, ::testing::HasSubstr("Green-Lagrange"));
  EXPECT_THAT(open("aramis-nodemap.txt", {.strain = "engineering"})->recording().strain_source,
              ::testing::HasSubstr("in %"));
}

TEST_F(RealExports, IstraStrainsAreInMillimetresPerMetre) {
  const auto source = open("istra4d", {.strain = "true"});
  const io::Stage stage = source->read(1);
  EXPECT_EQ(valid_points(stage), 7040);
  EXPECT_NEAR(io::median_of({stage.major.begin(), stage.major.end()}), 0.02595, 1e-5);
  io::Places places;
  for (std::size_t i = 0; i < stage.position.size(); ++i) {
    const io::Point &start = source->recording().reference[i], &now = stage.position[i];
    places.undeformed.push_back({io::is_lost(now) ? NAN : start[0], start[1], start[2]});
    places.deformed.push_back({now[0], now[1], now[2]});
  }
  std::vector<double> majors;
  for (const io::ImpliedStrain& implied : implied_strains(places)) majors.push_back(implied.strain.major);
  EXPECT_NEAR(io::median_of(majors), 0.026, 0.002);
}

}  // namespace
}  // namespace neckline::testing
