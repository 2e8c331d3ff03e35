#include "engine/cpu/cpu_backend.h"
#include "forming/field/region.h"
#include "forming/methods/network/follower.h"
#include "forming/methods/network/network.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/paper.h"
#include "forming/methods/paper/pixel_neck.h"
#include "forming/methods/stage_view.h"
#include "forming/neck/flanks.h"
#include "forming/specimen/campaign.h"
#include "stats/summary.h"
#include "tests/support/motion.h"
#include "tests/support/numbers.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::HasSubstr;

Specimen strip(int stages = 81, const Motion::Law& law = necking_strip) {
  return {std::make_shared<Motion>(stages, law), {.thickness_mm = 1.2, .punch_speed_mm_s = 1}};
}

TEST(Specimen, FindsTheNeckInTheInputsAxes) {
  const Specimen specimen = strip();
  EXPECT_NEAR(specimen.fields.grid().position_of(specimen.core.centre)[0], 3, 0.2);
  EXPECT_NEAR(specimen.core_path.major[60], 0.24, 1e-4);
  EXPECT_EQ(specimen.final_span(3.55).first, 45);
}

TEST(Specimen, RefusesWhatNoMethodCouldUse) {
  EXPECT_THAT([] { strip(5); }, refuses("at least 8"));
  EXPECT_THAT([] { strip(20, [](double x, double y, int) { return point(14 * x, 14 * y); }); },
              refuses("--mm-per-px"));
  EXPECT_THAT([] { strip(20, [](double x, double y, int) { return point(x / 20, y / 20); }); },
              refuses("too small"));
}

TEST(Neck, HasTheSamePeakAtAnySpacing) {
  // A Gaussian band of 2 mm, as points of this pitch blur it.
  const auto seen = [](double x, double pitch_mm) {
    const double variance = 4 + 0.6 * pitch_mm * pitch_mm;
    return std::exp(-x * x / variance / 2) / std::sqrt(variance);
  };
  for (const double pitch_mm : {0.25, 0.5, 1.1}) {
    Image field(41, 1);
    for (int x = 0; x < field.width; ++x) field[x] = static_cast<float>(seen((x - 20) * pitch_mm, pitch_mm));
    const double wanted = seen(0, kReferencePitchMm);
    EXPECT_NEAR(at_reference_resolution(field, pitch_mm)[20], wanted, 0.15 * std::abs(field[20] - wanted))
        << pitch_mm;
  }
}

TEST(Onset, OnlyTheFinalRunCounts) {
  EXPECT_DOUBLE_EQ(final_run_start(std::vector{0.0, 0.9, 0.25, 0.75, 1.0}, 0.5), 2.5);
  EXPECT_TRUE(std::isnan(final_run_start(std::vector{0.9, 0.1}, 0.5)));
  EXPECT_TRUE(std::isnan(final_run_start(std::vector<double>{0.9, NAN}, 0.5)));
}

TEST(Onset, IsNotGuessedInsideAGapOfTheRecording) {
  const StrainPath path{{0, 0.4, 0.42}, {0, 0, 0}};
  Onset onset;
  onset.settle(path, 0.9);
  EXPECT_EQ(onset.status, Status::invalid);
  onset.settle(path, 1.5);
  EXPECT_NEAR(onset.limit.major, 0.41, 1e-12);
}

TEST(DifferenceFrames, AreScaledByPercentilesAndMaskTheNeck) {
  const Specimen specimen = strip(81, [](double x, double y, int stage) {
    // A neck that is deepest in the middle.
    const double share = std::exp(-y * y / 200);
    return point(share * necking_strip(x, y, stage)[0] + (1 - share) * necking_strip(x, y, std::min(stage, 60))[0],
                 y);
  });
  const nn::Frame frame = DifferenceFrames(specimen).frame(80);
  const Image thinning = channel_of(frame, 2);
  EXPECT_NEAR(stats::median(thinning.values), 0, 0.01);
  EXPECT_GT(stats::percentile(thinning.values, 100), 1);
  const std::vector<std::uint8_t> mask = automatic_mask(frame);
  EXPECT_EQ(mask[centre_pixel(thinning)], 1);
  EXPECT_NEAR(std::ranges::count(mask, 1), 52, 8);
}

TEST(RateFrames, DoNotDependOnTheFrameRate) {
  const Specimen fast = strip(),
                 slow = strip(41, [](double x, double y, int stage) { return necking_strip(x, y, 2 * stage); });
  const auto frame = [](const Specimen& specimen, double clock) {
    return RateFrames(specimen.fields, specimen, 1.2, kRateRecipe).frame(clock);
  };
  for (const double clock : {0.1, 0.26, 0.4})
    EXPECT_LT(relative_error(frame(slow, clock), frame(fast, clock)), 0.02) << clock;
  EXPECT_THAT(frame(fast, 0.1), ::testing::Each(::testing::FloatNear(1, 0.01F)));
}

TEST(RateFrames, LeaveASymmetricNeckInPlaceWhenMirrored) {
  const Specimen specimen = strip();
  const nn::Frame frame = RateFrames(specimen.fields, specimen, 1.2, kRateRecipe).frame(0.4);
  const Image rate = newest_rate(frame),
              mirrored = newest_rate(nn::moved(frame, kRateRecipe.side, {.mirror_x = true}));
  EXPECT_LT(relative_error(mirrored.values, rate.values), 0.02);
}

TEST(RateFrames, ScaleTheirFlanksAroundTheSameCore) {
  const Specimen specimen = strip();
  const nn::Frame even = RateFrames(specimen.fields, specimen, 1.2, kRateRecipe).frame(0.1);
  const Image rate = newest_rate(with_flanks_scaled(even, 0.5));
  EXPECT_NEAR(rate[centre_pixel(rate)], 1, 0.01);
  // 2.3 and 2.7 thicknesses from the core.
  EXPECT_NEAR(rate[centre_pixel(rate) + 6], 0.5, 0.01);
  EXPECT_NEAR(rate[centre_pixel(rate) - 8], 0.5, 0.01);
}

/// A wide band whose flanks, 2 to 3 thicknesses of 3 mm away, strain at `ratio` of its rate once it has reached
/// 0.2.
Motion::Law band_with_flanks_at(double ratio) {
  return [=](double x, double y, int stage) {
    const double core = std::exp(0.005 * stage);
    const double flanks = stage < 40 ? core : std::exp(0.2 + ratio * 0.005 * (stage - 40));
    return point(
        flanks * x + (core - flanks) * 2 * (std::log(std::cosh(2 * x + 7)) - std::log(std::cosh(2 * x - 7))) / 8,
        y);
  };
}

TEST(FlankHistory, GivesTheRatioAndWhereItFallsBelowTheRules) {
  const Specimen specimen = strip(81, band_with_flanks_at(0.05));
  const FlankHistory flanks(specimen.fields, specimen, 3);
  EXPECT_NEAR(flanks.ratio(0.05, 0.15), 1, 0.01);
  EXPECT_NEAR(flanks.ratio(0.3, 0.5), 0.05, 0.01);
  EXPECT_NEAR(flanks.onset_near(0.21, 0.03, 0.002), 0.2, 0.005);
  EXPECT_NEAR(flanks.onset_near(0.1, 0.03, 0.002), 0.13, 1e-9);
  EXPECT_NEAR(flanks.onset_near(0.3, 0.03, 0.002), 0.27, 0.0011);
  EXPECT_EQ(flanks.trust(), 1);
  EXPECT_TRUE(std::isnan(FlankHistory(specimen.fields, specimen, 30).onset_near(0.21, 0.03, 0.002)));
}

TEST(PixelNeck, BeginsWithTheAreaThatLasts) {
  std::vector<Image> frames(12, Image(20, 20, 0));
  const auto paint = [&](int frame, int left, float probability) {
    for (int pixel = 0; pixel < 400; ++pixel) {
      if (pixel % 20 >= left && pixel % 20 < left + 5) frames[frame][pixel] = probability;
    }
  };
  paint(2, 10, 1);
  for (int frame = 0; frame < 12; ++frame) paint(frame, 0, 1);
  for (int frame = 7; frame < 12; ++frame) paint(frame, 10, frame < 10 ? 0.3F : 1);
  const PixelNeck neck = trace_pixel_neck(frames, {10 * 20 + 12});
  EXPECT_EQ(neck.first_frame, 7);
  EXPECT_EQ(neck.pixels[2], 0);
  EXPECT_GT(neck.pixels[11], neck.pixels[7]);
}

TEST(PaperClusters, NameThePhasesByTimeAndKeepQuantilesInOrder) {
  std::vector<PaperTrack> tracks(3);
  Random random(2);
  for (PaperTrack& track : tracks) {
    for (int frame = 0; frame < 100; ++frame) {
      const double place = std::clamp((frame - 60) / 20.0, 0.0, 1.0);
      track.embeddings.push_back({-place + 0.01 * random.normal(), 0.01 * random.normal(), 0.01 * random.normal()});
      track.onset.series["stage"].push_back(frame);
      track.path.major.push_back(0.004 * frame);
      track.path.minor.push_back(0);
    }
  }
  cluster_paper(tracks);
  for (const PaperTrack& track : tracks) {
    ASSERT_EQ(track.onset.status, Status::necked) << track.onset.reason;
    EXPECT_NEAR(track.onset.limit.stage, 78, 2);
    EXPECT_GT(track.onset.series.at("homogeneous")[10], 0.9);
    EXPECT_GT(track.onset.series.at("transition")[70], 0.9);
    EXPECT_LT(track.onset.other_limits.at("quantile_0.05").major, track.onset.limit.major);
    EXPECT_GT(track.onset.other_limits.at("quantile_0.75").major, track.onset.limit.major);
  }
}

class ShippedNetwork : public ::testing::Test {
 protected:
  ThreadPool pool_;
  engine::CpuBackend backend_{pool_};
  nn::Model stored_ = nn::load_model(NECKLINE_SOURCE_DIR "/weights/network.safetensors");
  LoadedModel model_{backend_, stored_, kRateRecipe.input};
};

TEST_F(ShippedNetwork, DatesAKnownNeckAtAnyAngle) {
  const double unturned = network_onset(strip(81), model_).limit.major;
  // This band appears from one stage to the next, as none did in training, and is dated 0.012 late.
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

TEST_F(ShippedNetwork, SeesNoNeckInATestStoppedEarly) {
  EXPECT_EQ(network_onset(strip(55), model_).status, Status::no_neck);
  EXPECT_EQ(network_onset(strip(9), model_).status, Status::no_neck);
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
  const Onset young = network_onset(strip(131, law), model_);
  EXPECT_EQ(young.status, Status::invalid);
  EXPECT_THAT(young.reason, HasSubstr("moving bands"));
  EXPECT_EQ(network_onset(strip(71), model_).status, Status::necked);
  EXPECT_EQ(network_onset(strip(141, law), model_).status, Status::necked);
}

TEST_F(ShippedNetwork, SignalsLiveNoNeckThatStaysJustDiffuse) {
  const auto signals = [&](double flank_share) {
    // A plateau of strain that is wider than the core, amid sheet that keeps this share of its rate.
    const Motion motion(60, [=](double x, double y, int stage) {
      const double even = std::exp(0.006 * flank_share * stage), band = std::exp(0.006 * stage) - even;
      return point(even * x + band * std::clamp(x, -1.5, 1.5), y);
    });
    Follower test(model_, motion.recording().reference, 1.2);
    for (int stage = 1; stage < 59; ++stage) test.push(motion.read(stage));
    return test.push(motion.read(59)).neck_stage >= 0;
  };
  EXPECT_FALSE(signals(0.103));
  EXPECT_TRUE(signals(0.07));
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
    return point(necking_strip(x, y, stage)[0] + 0.1 * std::min(stage, 30) * std::min(x + 10, 0.0), y);
  }));
}

TEST_F(ShippedNetwork, RefusesWhatIsUnlikeItsTraining) {
  const auto reason = [&](const Motion::Law& law) { return network_onset(strip(81, law), model_).reason; };
  EXPECT_THAT(reason([](double x, double y, int stage) {
                return point(necking_strip(x, y, stage)[0], y * std::exp(-0.0055 * stage));
              }),
              HasSubstr("unlike any test"));
  EXPECT_THAT(reason([](double x, double y, int stage) {
                Random random = Random(stage).fork(std::lround(2 * x + 100)).fork(std::lround(2 * y + 100));
                return point(necking_strip(x, y, stage)[0] + (stage > 0 ? 0.02 * random.normal() : 0), y);
              }),
              HasSubstr("scatters"));
  EXPECT_THAT(beyond_network(6, 0.5), HasSubstr("sheets of"));
}

TEST_F(ShippedNetwork, MarksTheNeck) {
  const Specimen specimen = strip();
  const StageView view = view_at(specimen, 72, {.network = &model_});
  EXPECT_GT(mean_over(view.probability.at("network"), specimen.core.nodes), 0.5);
}

TEST_F(ShippedNetwork, TakesFramesOfTheSideThatItsRecipeNames) {
  nn::Model square{.architecture = {.width = 2, .side = 72}, .recipe = "trailing-rates-1"};
  square.weights = nn::initial_weights(square.architecture, Random(1));
  square.class_centres = {nn::Embedding(8, 0), nn::Embedding(8, 1)};
  const LoadedModel model(backend_, square, kRateRecipe.input);
  EXPECT_FALSE(network_onset(strip(), model).series.at("score").empty());
  square.recipe = kRateRecipe.name;
  EXPECT_THAT([&] { LoadedModel(backend_, square, kRateRecipe.input); }, refuses("side 72"));
  square.recipe = "trailing-rates-9";
  EXPECT_THAT([&] { LoadedModel(backend_, square, kRateRecipe.input); }, refuses("cannot make"));
  const Scratch scratch;
  nn::save_model(scratch / "later.safetensors", square);
  EXPECT_THAT([&] { read_model(scratch / "later.safetensors"); }, refuses("later.safetensors: the model takes"));
}

TEST_F(ShippedNetwork, IsNotTakenForTheOtherRecipe) {
  EXPECT_THROW(LoadedModel(backend_, stored_, kDifferenceRecipe.input), InputError);
}

TEST(Campaign, ReadsGeometriesFromNames) {
  for (const auto [path, material, geometry] : {std::array{"a/S050-1", "", "S050"},
                                                {"DP800_S050_12/", "DP800", "S050"},
                                                {"full-2.nkseq", "", "full"},
                                                {"dp800-notched", "", "dp800-notched"},
                                                {"S100", "", "S100"}}) {
    EXPECT_EQ(entry_for(path).material, material);
    EXPECT_EQ(entry_for(path).geometry, geometry);
  }
}

}  // namespace
}  // namespace neckline::testing
