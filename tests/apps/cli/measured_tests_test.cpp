// Measured tests. Those whose licences keep them out of the project are skipped where they are absent.

#include "io/open_source.h"
#include "tests/apps/program.h"
#include "tests/support/cropping.h"

namespace neckline::testing {
namespace {

class MeasuredTest : public Program, public ::testing::WithParamInterface<const char*> {};
INSTANTIATE_TEST_SUITE_P(All, MeasuredTest,
                         ::testing::Values("examples/dogbone", "../shared/data/aramis-tensile",
                                           "../shared/data/aramis-tear", "../shared/data/dp800-notched"));

TEST_P(MeasuredTest, KeepsItsLastStageAndItsLimitWhenItIsCropped) {
  const std::string archive = text("{}/{}.tar.xz", NECKLINE_SOURCE_DIR, GetParam());
  if (!std::filesystem::exists(archive)) GTEST_SKIP() << archive << " is not there";
  ASSERT_EQ(shell(text("tar -xf '{}'", archive)), 0);
  const std::string name = io::Path(GetParam()).filename().string();
  io::Settings settings{.thickness_mm = 1.2};
  if (name == "dogbone") settings.mm_per_px = 0.055;
  expect_cropping_to_change_nothing(*io::open_source(scratch_ / name, settings), settings, 8);
}

TEST_F(Program, CutsTheMeasuredTearWhereItBegins) {
  const std::string archive = NECKLINE_SOURCE_DIR "/../shared/data/aramis-tear.tar.xz";
  if (!std::filesystem::exists(archive)) GTEST_SKIP() << archive << " is not there";
  ASSERT_EQ(shell(text("tar -xf '{}'", archive)), 0);
  ASSERT_EQ(run("onset aramis-tear --thickness 1.2 --methods network -o out"), 0) << errors();
  const nlohmann::json specimen = json_in("out/result.json")["specimens"][0];
  // The first points are lost in stage 39, and the force falls after stage 40.
  EXPECT_NEAR(number(specimen["last_valid_stage"]), 39, 1);
  EXPECT_NEAR(number(specimen["methods"]["network"]["major"]), 0.322, 0.01);
}

}  // namespace
}  // namespace neckline::testing
