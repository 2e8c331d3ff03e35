#include "forming/methods/paper/paper.h"
#include "engine/base/text.h"
#include "engine/cpu/cpu_backend.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/pixel_neck.h"
#include "stats/summary.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

TEST(DifferenceFrames, AreScaledByPercentilesAndMaskTheNeck) {
  const Specimen specimen = strip(81, [](double x, double y, int stage) {
    // A neck that is deepest in the middle.
    const double share = std::exp(-y * y / 200);
    return point(share * necking_strip(x, y, stage)[0] + (1 - share) * necking_strip(x, y, std::min(stage, 60))[0],
                 y);
  });
  const nn::Frame frame = DifferenceFrames(specimen, PaperVariant::published).frame(80);
  const Image thinning = channel_of(frame, 2);
  EXPECT_NEAR(stats::median(thinning.values), 0, 0.01);
  EXPECT_GT(stats::percentile(thinning.values, 100), 1);
  const std::vector<std::uint8_t> mask = automatic_mask(frame);
  EXPECT_EQ(mask[centre_pixel(thinning)], 1);
  EXPECT_NEAR(std::ranges::count(mask, 1), 52, 8);
}

PixelNeck traced(const std::vector<Image>& frames, int core) {
  PixelTrace trace({core}, static_cast<int>(frames.size()));
  for (const int frame : {8, 3, 0}) trace.follow_back_to(frame, frames);
  return trace.neck();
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
  const PixelNeck neck = traced(frames, 10 * 20 + 12);
  EXPECT_EQ(neck.first_frame, 7);
  EXPECT_EQ(neck.pixels[2], 0);
  EXPECT_GT(neck.pixels[11], neck.pixels[7]);
}

TEST(PixelNeck, StaysProbableAsItNarrows) {
  std::vector<Image> frames(9, Image(20, 20, 0));
  for (int frame = 0; frame < 9; ++frame) {
    for (int pixel = 0; pixel < 400; ++pixel)
      frames[frame][pixel] = std::abs(pixel % 20 - 10) < 3 - frame / 3 ? 0.9F : 0;
  }
  EXPECT_THAT(traced(frames, 10 * 20 + 10).peak, ::testing::Each(::testing::DoubleNear(0.9, 1e-6)));
}

/// `necking_strip` at so many stages for each of its own, with noise in its positions.
Specimen recorded(int faster, double noise_mm, const io::Settings& settings) {
  const auto law = [=](double x, double y, int stage) {
    Random random = Random(stage).fork(std::lround(2 * x + 100)).fork(std::lround(2 * y + 100));
    const double noise = stage > 0 ? noise_mm : 0;
    return point(std::lerp(necking_strip(x, y, stage / faster)[0], necking_strip(x, y, stage / faster + 1)[0],
                           static_cast<double>(stage % faster) / faster) +
                     noise * random.normal(),
                 y + noise * random.normal());
  };
  return {std::make_shared<Motion>(80 * faster + 1, law), settings};
}

TEST(StandardCamera, GivesEveryRecordingTheSameNoisePerTravel) {
  for (const int faster : {1, 3}) {
    for (const double noise_mm : {0.0, 0.001, 0.003}) {
      SCOPED_TRACE(text("{} times as fast, with {} mm of noise", faster, noise_mm));
      const Specimen specimen = recorded(faster, noise_mm, {.thickness_mm = 1.2, .punch_speed_mm_s = 1.0 / faster});
      // On the nodes, so that no noise is blended away.
      const Window window(24, {30, 15}, {1, 1}, 0);
      const StandardCamera camera(specimen, 20 * faster, window);
      const int stage = 45 * faster;
      const auto [from, to] = camera.span_around(stage);
      EXPECT_EQ(from + to, 2 * stage);
      Image major = window.crop(specimen.fields.filled(to)->major - specimen.fields.filled(from)->major);
      Image minor = window.crop(specimen.fields.filled(to)->minor - specimen.fields.filled(from)->minor);
      camera.add_noise({from, to}, Random(1), major, minor);
      add_scaled(major, minor, 1);
      const std::vector<double> thinning(major.values.begin(), major.values.end());
      const double span_mm = 0.1 * (to - from) / faster;
      EXPECT_NEAR(stats::standard_deviation(thinning) / span_mm, StandardCamera::kNoisePerMm, 0.003);
      EXPECT_NEAR(stats::mean(thinning) / span_mm, 0.04, 0.002);
    }
  }
}

TEST(StandardCamera, TakesTheTravelFromTheStrainIfThereIsNone) {
  for (const int faster : {1, 3}) {
    const std::vector<double> travel =
        DifferenceFrames(recorded(faster, 0, {.thickness_mm = 1.2}), PaperVariant::any_camera).travel_mm();
    // The strip strains by 0.004 in each stage of its own.
    EXPECT_NEAR(travel[faster] - travel[0], 0.004 / 0.09, 0.002);
  }
}

TEST(Paper, RefusesAWindowThatShowsOnlyTheNeck) {
  ThreadPool pool(1);
  engine::CpuBackend backend(pool);
  const LoadedModel model(backend, nn::load_model(NECKLINE_SOURCE_DIR "/weights/paper.safetensors"),
                          kDifferenceRecipe);
  const auto late = [](double x, double y, int stage) { return necking_strip(x, y, stage > 0 ? stage + 65 : 0); };
  EXPECT_THAT(track_paper(strip(16, late), model, Random(1)).onset.reason,
              ::testing::HasSubstr("from the start of its window"));
  EXPECT_EQ(track_paper(strip(), model, Random(1)).onset.reason, "");
}

/// The embedding moves from one class to the other between 3 and 4 mm of travel. Major strain is 0.08 per mm.
PaperTrack ramp(PaperVariant variant, int frames_per_mm, Random random) {
  PaperTrack track{.variant = variant};
  for (int frame = 0; frame < 5 * frames_per_mm; ++frame) {
    const double mm = static_cast<double>(frame) / frames_per_mm;
    track.embedded.frames.push_back(
        {0.01 * random.normal() - std::clamp(mm - 3, 0.0, 1.0), 0.01 * random.normal(), 0.01 * random.normal()});
    track.embedded.travel_mm.push_back(mm);
    track.onset.series["stage"].push_back(frame);
    track.path.major.push_back(0.08 * mm);
    track.path.minor.push_back(0);
  }
  return track;
}

TEST(PaperClusters, NameThePhasesByTimeAndKeepQuantilesInOrder) {
  for (const PaperVariant variant : {PaperVariant::published, PaperVariant::any_camera}) {
    std::vector tracks{ramp(variant, 20, Random(1)), ramp(variant, 20, Random(2)), ramp(variant, 20, Random(3))};
    cluster_paper(tracks);
    for (const PaperTrack& track : tracks) {
      ASSERT_EQ(track.onset.status, Status::necked) << track.onset.reason;
      // With one scale, halfway between the middle of the ramp and its end. With their own, near its end.
      EXPECT_NEAR(track.onset.limit.stage, variant == PaperVariant::published ? 75 : 79, 2);
      EXPECT_GT(track.onset.series.at("homogeneous")[10], 0.9);
      EXPECT_GT(std::ranges::max(std::span(track.onset.series.at("transition")).subspan(68, 5)), 0.9);
      EXPECT_LT(track.onset.other_limits.at("quantile_0.05").major, track.onset.limit.major);
      EXPECT_GT(track.onset.other_limits.at("quantile_0.75").major, track.onset.limit.major);
    }
  }
}

TEST(PaperClusters, DoNotDependOnTheFrameRateAndKeepTheirOrderPastSingleFrames) {
  PaperTrack slow = ramp(PaperVariant::any_camera, 10, Random(1));
  cluster_paper({&slow, 1});
  for (const int frames_per_mm : {40, 1000}) {
    PaperTrack track = ramp(PaperVariant::any_camera, frames_per_mm, Random(2));
    PaperTrack clean = track;
    cluster_paper({&clean, 1});
    EXPECT_NEAR(clean.onset.limit.major, slow.onset.limit.major, 0.005);
    const int early = frames_per_mm, late = 9 * frames_per_mm / 2;
    std::swap(track.embedded.frames[early], track.embedded.frames[late]);
    cluster_paper({&track, 1});
    EXPECT_NEAR(track.onset.limit.major, clean.onset.limit.major, clean.onset.uncertainty / 2);
    const std::vector<double>& necking = track.onset.series.at("necking");
    for (std::size_t frame = 1; frame < necking.size(); ++frame)
      ASSERT_GE(necking[frame], necking[frame - 1] - 1e-9);
    EXPECT_GT(track.onset.series.at("own_necking")[early], 0.5);
    EXPECT_LT(track.onset.series.at("own_necking")[late], 0.5);
  }
}

TEST(PaperClusters, CountTheLengthOfTheTransitionAsUncertainty) {
  PaperTrack brief = ramp(PaperVariant::any_camera, 40, Random(1)), lasting = brief;
  for (double& major : lasting.path.major) major *= 3;
  cluster_paper({&brief, 1});
  cluster_paper({&lasting, 1});
  EXPECT_GT(brief.onset.uncertainty, 0.08 / 4);
  EXPECT_GT(lasting.onset.uncertainty, 2.5 * brief.onset.uncertainty);
}

}  // namespace
}  // namespace neckline::testing
