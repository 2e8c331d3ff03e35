#include "neckline.hpp"
#include "tests/support/motion.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

constexpr const char* kShippedNetwork = NECKLINE_SOURCE_DIR "/weights/network.safetensors";

std::vector<float> coordinates(const io::StageSource& source, int stage) {
  std::vector<float> values;
  for (const io::Point& place : source.read(stage).position)
    values.insert(values.end(), place.begin(), place.end());
  return values;
}

TEST(Library, FollowsATestThroughLostPointsAndStages) {
  const Motion strip(72, necking_strip);
  api::Test test(api::Model(kShippedNetwork), coordinates(strip, 0), 1.2);
  neckline_state state{};
  for (int stage = 1; stage < 72; ++stage) {
    std::vector<float> positions = coordinates(strip, stage);
    for (std::size_t i = stage; i < positions.size(); i += stage == 50 ? 1 : 997) positions[i] = NAN;
    state = test.push(positions);
  }
  EXPECT_EQ(state.stage, 71);
  // A band that appears at once could be a moving one, so it must last a little.
  EXPECT_NEAR(static_cast<double>(state.neck_stage), 64, 4);
  EXPECT_NEAR(state.onset_major, 0.255, 0.025);
  EXPECT_NEAR(state.core[0], 3, 0.5);
  const neckline_grid& grid = test.grid();
  const auto node_at = [&](double x) {
    return grid.height / 2 * grid.width + std::lround((x - grid.origin[0]) / grid.step_x[0]);
  };
  const api::Test::Maps maps = test.maps();
  EXPECT_EQ(maps.mask.at(node_at(3)), 1);
  EXPECT_LT(maps.probability.at(node_at(-3)), 0.1);
}

/// Of each stage, as a letter: tracking, blind, necked, or cracked, which is a capital if there was a signal.
std::string phases_of(int stages, const Motion::Law& law) {
  const Motion motion(stages, law);
  api::Test test(api::Model(kShippedNetwork), coordinates(motion, 0), 1.2, 1);
  std::string phases(1, "tbnc"[test.phase()]);
  for (int stage = 1; stage < stages; ++stage) {
    const bool signalled = test.push(coordinates(motion, stage)).neck_stage >= 0;
    phases += signalled && test.phase() == NECKLINE_CRACKED ? 'C' : "tbnc"[test.phase()];
  }
  return phases;
}

/// Strains fastest about the origin, but never necks.
io::Point diffuse_strip(double x, double y, int stage) {
  return point(x + 0.004 * stage * (0.7 * x + 1.8 * std::tanh(x / 6)),
               y * (1 + 0.001 * stage * std::exp(-y * y / 50)));
}

TEST(Library, IsBlindUnderGlareWhileTheSheetStrainsOn) {
  for (const io::Point mark : {io::kLostPoint, io::Point{}}) {
    EXPECT_THAT(phases_of(40,
                          [=](double x, double y, int stage) {
                            return stage >= 20 && stage < 32 && std::hypot(x, y) < 2.5 ? mark
                                                                                       : diffuse_strip(x, y, stage);
                          }),
                std::string(20, 't') + std::string(12, 'b') + std::string(8, 't'));
  }
}

TEST(Library, SeesACrackWithoutANeckAndGivesNoSignalFromItsFalseStrains) {
  EXPECT_THAT(phases_of(45,
                        [](double x, double y, int stage) {
                          return stage >= 30 && std::abs(x) < 2 ? io::kLostPoint
                                                                : diffuse_strip(x, y, std::min(stage, 29));
                        }),
              ::testing::MatchesRegex(std::string(30, 't') + "bb?b?b?b?b?b?c+"));
  // The correlation carries on across the gap, which opens ever wider.
  EXPECT_THAT(phases_of(45,
                        [](double x, double y, int stage) {
                          const io::Point sound = diffuse_strip(x, y, std::min(stage, 29));
                          return point(sound[0] + (stage < 30 ? 0 : (0.2 + 0.01 * (stage - 30)) * std::tanh(2 * x)),
                                       sound[1]);
                        }),
              ::testing::MatchesRegex(std::string(30, 't') + "bb?b?b?b?b?b?c+"));
}

TEST(Library, GivesNoSignalForPointsThatSlipFarFromTheCore) {
  EXPECT_EQ(phases_of(45,
                      [](double x, double y, int stage) {
                        const io::Point sound = diffuse_strip(x, y, stage);
                        return point(sound[0] + (stage >= 30 && x > 9 ? 0.3 : 0), sound[1]);
                      }),
            std::string(45, 't'));
}

TEST(Library, RefusesADomeAndLengthsThatCannotBeMillimetres) {
  const api::Model model(kShippedNetwork);
  const auto opening = [&](const Motion::Law& law) {
    return [&model, law] { api::Test(model, coordinates(Motion(1, law), 0), 1.2, 1); };
  };
  EXPECT_THAT(opening([](double x, double y, int) { return point(x, y, -(x * x + y * y) / 100); }),
              refuses<api::Failure>("a dome already"));
  for (const double mm_per_unit : {10.0, 25.4, 1000.0}) {
    EXPECT_THAT(opening([=](double x, double y, int) { return point(x / mm_per_unit, y / mm_per_unit); }),
                refuses<api::Failure>("unit of length"));
  }
  EXPECT_THAT(opening([](double x, double y, int) { return point(14 * x, 14 * y); }),
              refuses<api::Failure>("7.00 mm apart"));
}

TEST(Library, ReportsFaultsAsStatusAndMessage) {
  neckline_model* model = nullptr;
  neckline_error error{};
  EXPECT_EQ(neckline_model_open("absent", &model, &error), NECKLINE_BAD_INPUT);
  EXPECT_THAT(error.message, ::testing::HasSubstr("absent"));
  EXPECT_EQ(neckline_model_open(NECKLINE_SOURCE_DIR "/weights/paper.safetensors", &model, nullptr),
            NECKLINE_BAD_INPUT);
  EXPECT_EQ(neckline_model_open(nullptr, &model, nullptr), NECKLINE_BAD_ARGUMENT);
  EXPECT_EQ(neckline_test_push(nullptr, nullptr, 0, nullptr, nullptr), NECKLINE_BAD_ARGUMENT);
  EXPECT_EQ(neckline_test_phase(nullptr, nullptr, nullptr), NECKLINE_BAD_ARGUMENT);

  const api::Model shipped(kShippedNetwork);
  const std::vector<float> flat = coordinates(Motion(1, necking_strip), 0);
  EXPECT_THAT([&] { api::Test(shipped, flat, NAN); }, refuses<api::Failure>("sheets of"));
  EXPECT_THROW(api::Test(shipped, std::vector<float>(300), 1), api::Failure);
  EXPECT_THAT([&] { api::Test(shipped, flat, 1).push(std::vector<float>(30)); }, refuses<api::Failure>("not 10"));
}

/// `necking_strip` as a caller would hold it.
class StripInMemory {
 public:
  StripInMemory() {
    const Motion strip(kStages, necking_strip);
    for (int stage = 0; stage < kStages; ++stage) {
      for (const io::Point& place : strip.read(stage).position) {
        x_.push_back(place[0]);
        y_.push_back(place[1]);
      }
    }
    columns_ = {{"x [mm]", x_.data(), x_.size()}, {"y [mm]", y_.data(), y_.size()}};
  }

  [[nodiscard]] neckline_specimen named(const char* name) const {
    return {name, kStages, 1, x_.size() / kStages, columns_.data(), columns_.size()};
  }

 private:
  static constexpr int kStages = 81;
  std::vector<double> x_, y_;
  std::vector<neckline_column> columns_;
};

TEST(Library, EvaluatesAFinishedTestWithItsOwnModels) {
  const StripInMemory strip;
  const api::Request request{.specimens = {strip.named("A-1")}, .settings = {"thickness=1.2", "methods=network"}};
  const api::Result result = api::flc(request);
  EXPECT_THAT(std::string(result.text("result.json")), ::testing::HasSubstr(R"("model.network": "shipped")"));
  const api::Result::Array curve = result.array("curve/network");
  ASSERT_THAT(curve.shape, ::testing::ElementsAre(1, 2));
  EXPECT_NEAR(curve.values[1], 0.25, 0.025);
  EXPECT_THAT([&] { return result.array("major"); }, refuses<api::Failure>("holds no \"major\""));

  const api::Result fields = api::fields(request);
  ASSERT_THAT(fields.array("major").shape, ::testing::ElementsAre(81, 31, 61));
  EXPECT_NEAR(fields.array("major").values[(50 * 31 + 15) * 61 + 30], 0.2, 1e-4);
}

TEST(Library, StopsAndRefusesWithoutAResult) {
  const StripInMemory strip;
  const neckline_specimen specimen = strip.named("A-1");
  const neckline_request request{
      .specimens = &specimen, .specimen_count = 1, .progress = [](double, void*) { return 1; }};
  neckline_result* result = nullptr;
  EXPECT_EQ(neckline_onset(&request, &result, nullptr), NECKLINE_STOPPED);
  EXPECT_EQ(result, nullptr);
  EXPECT_THROW(api::fields({.specimens = {specimen}, .progress = [](double) { throw std::range_error("mine"); }}),
               std::range_error);
  EXPECT_EQ(neckline_flc(nullptr, &result, nullptr), NECKLINE_BAD_ARGUMENT);
  EXPECT_THAT([] { api::flc({}); }, refuses<api::Failure>("either a path or"));
  EXPECT_THAT([&] { api::flc({.specimens = {specimen, specimen}}); }, refuses<api::Failure>("unique name"));
  EXPECT_THAT([&] { api::frames({.specimens = {specimen}}); }, refuses<api::Failure>("one method"));
}

}  // namespace
}  // namespace neckline::testing
