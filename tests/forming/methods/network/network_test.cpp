#include "forming/methods/network/network.h"

#include "engine/cpu/cpu_backend.h"
#include "forming/field/region.h"
#include "forming/methods/network/follower.h"
#include "forming/methods/stage_view.h"
#include "tests/support/numbers.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::HasSubstr;

class ShippedNetwork : public ::testing::Test {
 protected:
  ThreadPool pool_;
  engine::CpuBackend backend_{pool_};
  nn::Model stored_ = nn::load_model(NECKLINE_SOURCE_DIR "/weights/network.safetensors");
  LoadedModel model_{backend_, stored_, kRateRecipe};
};

TEST_F(ShippedNetwork, DatesAKnownNeckAtAnyAngle) {
  const double unturned = network_onset(strip(81), model_).limit.major;
  EXPECT_NEAR(unturned, 0.24, 0.015);
  for (const double angle : {0.65, 1.57}) {
    const Onset onset = network_onset(strip(81,
                                            [&](double x, double y, int stage) {
                                              const auto [u, v, w] = necking_strip(x, y, stage);
                                              return point(std::cos(angle) * u - std::sin(angle) * v,
                                                           std::sin(angle) * u + std::cos(angle) * v);
                                            }),
                                      model_);
    ASSERT_EQ(onset.status, Status::necked) << onset.reason;
    EXPECT_NEAR(onset.limit.major, unturned, 0.001) << angle;
  }
}

TEST_F(ShippedNetwork, DatesASlowNeckAlikeInAnySheetUpTo2Mm) {
  const Onset onset = network_onset(strip(91, fading_flanks, 0.5), model_);
  EXPECT_NEAR(onset.limit.major, 0.2933, 0.015) << onset.reason;
  EXPECT_EQ(network_onset(strip(91, fading_flanks, 2), model_).limit.major, onset.limit.major);
}

TEST_F(ShippedNetwork, AnswersAloneWithItsFilesCalibration) {
  const Specimen specimen = strip(91, fading_flanks);
  const Onset usual = network_onset(specimen, model_);
  const auto with_bias = [&](double more) {
    Calibration{model_.calibration.bias + more, 0.05}.store_in(stored_);
    const Scratch scratch;
    nn::save_model(scratch / "own.safetensors", stored_);
    return network_onset(specimen, LoadedModel(backend_, read_model(scratch / "own.safetensors"), kRateRecipe));
  };
  EXPECT_NEAR(with_bias(0.02).limit.major, usual.limit.major - 0.02, 1e-6);
  EXPECT_NEAR(with_bias(0.02).uncertainty, 0.05, 0.002);
  EXPECT_THAT(with_bias(0.15).reason, HasSubstr("the measured flanks disagree"));
}

TEST_F(ShippedNetwork, SeesNoNeckInATestStoppedEarly) {
  EXPECT_EQ(network_onset(strip(55), model_).status, Status::no_neck);
  EXPECT_THAT(network_onset(strip(78, fading_flanks), model_).reason, HasSubstr("ends without a crack"));
  EXPECT_EQ(network_onset(strip(9), model_).status, Status::no_neck);
}

TEST_F(ShippedNetwork, GivesNoLimitInsideADeepGroove) {
  const Onset onset = network_onset(cracked_strip(101, steady_groove), model_);
  EXPECT_NEAR(onset.limit.major, 0.284, 0.002) << onset.reason;
  EXPECT_EQ(onset.decided_by, Criterion::depth);
  EXPECT_EQ(network_onset(strip(101, steady_groove), model_).status, Status::invalid);

  const Motion motion(80, steady_groove);
  Follower test(model_, motion.recording().reference, 1.2);
  for (int stage = 1; stage < 80; ++stage) test.push(motion.read(stage));
  EXPECT_NEAR(test.state().onset_major, 0.284, 0.003);
  EXPECT_EQ(test.state().neck_stage, 74);
}

TEST_F(ShippedNetwork, IsRightOrRefusesWhereverTheFieldEnds) {
  int answered = 0;
  for (double shift = 7; shift < 12; shift += 0.5) {
    const Onset onset = network_onset(
        cracked_strip(91, [=](double x, double y, int stage) { return fading_flanks(x - shift, y, stage); }),
        model_);
    if (onset.status == Status::invalid) continue;
    EXPECT_NEAR(onset.limit.major, 0.2933, 0.015) << shift;
    ++answered;
  }
  EXPECT_THAT(answered, ::testing::AllOf(::testing::Ge(2), ::testing::Le(4)));
}

TEST_F(ShippedNetwork, IsNoWorseInNoiseForHavingMoreStages) {
  for (const int density : {1, 2, 4}) {
    const Onset onset = network_onset(
        cracked_strip(1 + 45 * density,
                      [=](double x, double y, int stage) {
                        Random random = Random(stage).fork(std::lround(2 * x + 100)).fork(std::lround(2 * y + 100));
                        const double share = 2.0 * stage / density - std::floor(2.0 * stage / density);
                        const int before = 2 * stage / density;
                        const double exact =
                            std::lerp(fading_flanks(x, y, before)[0], fading_flanks(x, y, before + 1)[0], share);
                        return point(exact + (stage > 0 ? 0.005 * random.normal() : 0), y);
                      }),
        model_);
    EXPECT_NEAR(onset.limit.major, 0.2933, 0.02) << density << onset.reason;
  }
}

TEST_F(ShippedNetwork, RefusesARecordingThatBeginsInTheNeck) {
  const Onset onset = network_onset(strip(21,
                                          [](double x, double y, int stage) {
                                            // Without its even stretch, which would widen the band.
                                            return point(necking_strip(x, y, stage + 60)[0] / std::exp(0.24), y);
                                          }),
                                    model_);
  EXPECT_EQ(onset.status, Status::invalid);
  EXPECT_THAT(onset.reason, HasSubstr("from the first stages"));
}

/// Each sweep takes 20 stages and adds 0.04.
io::Point moving_band(double x, double y, int stage) {
  const int sweeps = stage / 20;
  const double front = -20 + 2 * (stage % 20),
               behind = 0.5 * (x - std::log(std::cosh(x - front)) + std::log(std::cosh(front)));
  return point(std::exp(0.04 * sweeps) * (x + 0.04 * behind), y);
}

TEST_F(ShippedNetwork, SeesNoNeckInABandThatMoves) {
  for (int stages = 105; stages < 118; stages += 2)
    EXPECT_NE(network_onset(strip(stages, moving_band), model_).status, Status::necked) << stages;
}

TEST_F(ShippedNetwork, DoubtsAYoungNeckAmongMovingBands) {
  // Bands sweep the strip to a strain of 0.24, and then the neck begins.
  const auto law = [](double x, double y, int stage) {
    if (stage <= 120) return moving_band(x, y, stage);
    return necking_strip(x, y, stage - 60);
  };
  const Onset young = network_onset(strip(127, law), model_);
  EXPECT_EQ(young.status, Status::invalid);
  EXPECT_THAT(young.reason, HasSubstr("moving bands"));
  EXPECT_EQ(network_onset(strip(67), model_).status, Status::necked);
  EXPECT_EQ(network_onset(strip(141, law), model_).status, Status::necked);
}

TEST_F(ShippedNetwork, SignalsLiveNoNeckThatStaysJustDiffuse) {
  const auto signals = [&](double flank_share) {
    // A plateau of strain that is wider than the core, amid sheet that keeps this share of its rate.
    // It ends before its depth would decide.
    const Motion motion(39, [=](double x, double y, int stage) {
      const double even = std::exp(0.006 * (stage - (1 - flank_share) * std::max(stage - 25, 0)));
      return point(even * x + (std::exp(0.006 * stage) - even) * std::clamp(x, -1.0, 1.0), y);
    });
    Follower test(model_, motion.recording().reference, 1.2);
    for (int stage = 1; stage < 38; ++stage) test.push(motion.read(stage));
    return test.push(motion.read(38)).neck_stage >= 0;
  };
  EXPECT_FALSE(signals(0.35));
  EXPECT_TRUE(signals(0.25));
}

TEST_F(ShippedNetwork, SignalsLiveOnlyWhatTheFieldBearsOut) {
  const auto signals = [&](const Motion::Law& law) {
    const Motion motion(75, law);
    Follower test(model_, motion.recording().reference, 1.2);
    for (int stage = 1; stage < 74; ++stage) test.push(motion.read(stage));
    return test.push(motion.read(74)).neck_stage >= 0;
  };
  EXPECT_TRUE(signals(necking_strip));
  EXPECT_FALSE(signals(moving_band));
  // The same band 1.5 mm from the field's edge, and beside sheet that has long had far more strain.
  EXPECT_FALSE(signals([](double x, double y, int stage) { return necking_strip(x - 10.5, y, stage); }));
  EXPECT_FALSE(signals([](double x, double y, int stage) {
    return point(necking_strip(x, y, stage)[0] - 0.005 * std::min(stage, 30) * std::pow(std::min(x + 5, 0.0), 2),
                 y);
  }));
}

TEST_F(ShippedNetwork, KeepsItsLiveClockAfterARepeatedTimeStamp) {
  // The steps become 20 times as long, which only the clock can tell from a crack.
  const auto step_of = [](int stage) { return stage <= 40 ? stage : 40 + 20 * (stage - 40); };
  const Motion motion(45, [&](double x, double y, int stage) {
    const double stretch = std::exp(0.001 * step_of(stage));
    return point(stretch * x, stretch * y);
  });
  Follower test(model_, motion.recording().reference, 1.2);
  for (int stage = 1; stage < 45; ++stage) {
    const double time = 0.01 * step_of(stage == 10 ? 9 : stage);
    const Phase phase = test.push(motion.read(stage), time).phase;
    if (stage > 40) {
      EXPECT_EQ(phase, Phase::tracking) << stage;
    }
  }
}

TEST_F(ShippedNetwork, RefusesWhatIsUnlikeItsTraining) {
  const auto reason = [&](const Motion::Law& law) { return network_onset(strip(81, law), model_).reason; };
  EXPECT_THAT(reason([](double x, double y, int stage) {
                return point(necking_strip(x, y, stage)[0], y * std::exp(-0.0055 * stage));
              }),
              HasSubstr("unlike any test"));
  EXPECT_THAT(reason([](double x, double y, int stage) {
                Random random = Random(stage).fork(std::lround(2 * x + 100)).fork(std::lround(2 * y + 100));
                return point(necking_strip(x, y, stage)[0] + (stage > 0 ? 0.04 * random.normal() : 0), y);
              }),
              HasSubstr("scatters"));
  EXPECT_THAT(network_onset(strip(81, necking_strip, 6), model_).reason, HasSubstr("sheets of"));
}

TEST_F(ShippedNetwork, MarksTheNeck) {
  const Specimen specimen = strip();
  EXPECT_GT(mean_over(probabilities_at(specimen, {72}, {.network = &model_}).at(0), specimen.core.nodes), 0.5);
}

TEST_F(ShippedNetwork, TakesFramesOfTheSideThatItsRecipeNames) {
  nn::Model square{.architecture = {.width = 2, .side = 72}, .recipe = std::string(kRateRecipe.name)};
  square.weights = nn::initial_weights(square.architecture, Random(1));
  square.class_centres = {nn::Embedding(8, 0), nn::Embedding(8, 1)};
  EXPECT_THAT([&] { LoadedModel(backend_, square, kRateRecipe); }, refuses("side 72"));
  square.recipe = "trailing-rates-9";
  const Scratch scratch;
  nn::save_model(scratch / "later.safetensors", square);
  EXPECT_THAT([&] { read_model(scratch / "later.safetensors"); }, refuses("later.safetensors: the model takes"));
}

TEST_F(ShippedNetwork, IsNotTakenForTheOtherRecipe) {
  EXPECT_THROW(LoadedModel(backend_, stored_, kDifferenceRecipe), InputError);
}

}  // namespace
}  // namespace neckline::testing
