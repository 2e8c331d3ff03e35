#include "forming/sim/true_onset.h"

#include <gtest/gtest.h>

#include "forming/sim/virtual_dic.h"
#include "io/sequence_file.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

/// A formula in place of a solver.
class FormulaSurface final : public io::StageSource {
 public:
  FormulaSurface(int stages, Motion::Law law) : motion_(stages, std::move(law)) {
    recording_ = motion_.recording();
    recording_.punch_speed_mm_s = 1;
    recording_.simulation = {{"thickness_mm", 1.5}, {forming::kSurfaceColumns, 61}};
    for (int stage = 0; stage < stages; ++stage) recording_.travel_mm.push_back(forming::kTruthStepMm * stage);
  }

  [[nodiscard]] io::Stage read(int index) const override { return motion_.read(index); }

 private:
  Motion motion_;
};

void expect_the_strips_onset(int stages, Motion::Law law) {
  const forming::TrueOnset truth =
      forming::TruthFinder(std::make_shared<FormulaSurface>(stages, std::move(law))).find();
  EXPECT_TRUE(truth.necked);
  EXPECT_NEAR(truth.major, 0.24, 0.006);
  EXPECT_NEAR(truth.x_mm, 3, 0.3);
}

TEST(TrueOnset, IsThatOfAKnownNeck) { expect_the_strips_onset(91, necking_strip); }

TEST(TrueOnset, IsReachedByTheDepthWhereTheFlanksThinOn) {
  const forming::TrueOnset truth = forming::TruthFinder(std::make_shared<FormulaSurface>(91, steady_groove)).find();
  EXPECT_TRUE(truth.necked);
  EXPECT_EQ(truth.decided_by, forming::Criterion::depth);
  EXPECT_NEAR(truth.major, 0.284, 0.004);
}

TEST(TrueOnset, IsNotFoundBesideTheNeck) {
  forming::TruthFinder finder(std::make_shared<FormulaSurface>(91, necking_strip));
  finder.move_core_to({3, 4, 0});
  EXPECT_NEAR(finder.find().major, 0.24, 0.006);
  finder.move_core_to({-10, 0, 0});
  EXPECT_FALSE(finder.find().necked);
}

TEST(TrueOnset, IsANeckInAStoppedTestOnlyOnceTheFlanksRest) {
  const auto surface = forming::with_true_onset(std::make_shared<FormulaSurface>(91, fading_flanks));
  const auto stopped_at = [&](double stage) {
    const forming::VirtualDic camera(surface, {.stop_mm = stage * forming::kTruthStepMm}, Random(1));
    return forming::stored_truth(camera.recording()).value_or(forming::TrueOnset{.major = NAN});
  };
  EXPECT_NEAR(stopped_at(82).major, 0.2933, 0.002);
  EXPECT_FALSE(stopped_at(82).necked);
  EXPECT_TRUE(stopped_at(88).necked);
}

TEST(TrueOnset, OfAnEarlierRuleCountsAsNone) {
  const std::shared_ptr<const io::StageSource> released =
      io::open_sequence(NECKLINE_SOURCE_DIR "/tests/stored/sequence-1.nkseq");
  ASSERT_TRUE(released->recording().simulation.contains("onset_major"));
  EXPECT_FALSE(forming::stored_truth(forming::with_true_onset(released)->recording()));
}

TEST(TrueOnset, OutlastsAPauseInTheNeck) {
  expect_the_strips_onset(
      97, [](double x, double y, int stage) { return necking_strip(x, y, stage - std::clamp(stage - 80, 0, 6)); });
}

TEST(TrueOnset, IsFoundThoughTheTestEndsInAPause) {
  expect_the_strips_onset(97,
                          [](double x, double y, int stage) { return necking_strip(x, y, std::min(stage, 90)); });
}

TEST(TrueOnset, IsNotDrawnToAWrinkle) {
  expect_the_strips_onset(101, [](double x, double y, int stage) {
    // The neck has all but stopped when a ridge rises far from it.
    const double late = std::max(stage - 96, 0);
    io::Point place = necking_strip(x, y, std::min(stage, 96));
    place[0] += static_cast<float>(0.01 * late * std::erf((x - 3) / 1.3));
    place[2] = static_cast<float>(0.2 * late * std::exp(-std::pow(x + 11, 2)));
    return place;
  });
}

TEST(TrueOnset, IsNoWrinkleInSheetThatHasHardlyThinned) {
  const auto law = [](double x, double y, int stage) {
    // Plane strain on the right. The left is drawn: it has as much major strain, but little thinning.
    const double drawn = (1 - std::tanh(x / 2)) / 2, late = std::max(stage - 50, 0);
    return point(x * std::exp(0.004 * stage) + 0.012 * late * std::erf((x + 10) / 1.3),
                 y * std::exp(-0.004 * stage * drawn));
  };
  const forming::TrueOnset truth = forming::TruthFinder(std::make_shared<FormulaSurface>(61, law)).find();
  EXPECT_FALSE(truth.necked);
  EXPECT_GT(truth.x_mm, -3);
}

}  // namespace
}  // namespace neckline::testing
