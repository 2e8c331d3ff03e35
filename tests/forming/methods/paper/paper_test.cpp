#include "forming/methods/paper/paper.h"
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
  const nn::Frame frame = DifferenceFrames(specimen).frame(80);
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

TEST(PaperClusters, CountTheShiftWithNoiseAsUncertainty) {
  const auto uncertainty_with = [](int frames_sooner) {
    PaperTrack track;
    Random random(2);
    for (int frame = 0; frame < 100; ++frame) {
      const auto at = [&](int moment) {
        return stats::Row{std::clamp((moment - 60) / 20.0, 0.0, 1.0) + 0.01 * random.normal(),
                          0.01 * random.normal()};
      };
      track.embeddings.push_back(at(frame));
      track.quieter.push_back(at(frame + frames_sooner));
      track.onset.series["stage"].push_back(frame);
      track.path.major.push_back(0.004 * frame);
      track.path.minor.push_back(0);
    }
    cluster_paper({&track, 1});
    return track.onset.uncertainty;
  };
  EXPECT_LT(uncertainty_with(0), 0.01);
  EXPECT_GT(uncertainty_with(10), 0.035);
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
    // With one scale, halfway between the middle of the ramp and its end.
    EXPECT_NEAR(track.onset.limit.stage, 75, 2);
    EXPECT_GT(track.onset.series.at("homogeneous")[10], 0.9);
    EXPECT_GT(std::ranges::max(std::span(track.onset.series.at("transition")).subspan(68, 5)), 0.9);
    EXPECT_LT(track.onset.other_limits.at("quantile_0.05").major, track.onset.limit.major);
    EXPECT_GT(track.onset.other_limits.at("quantile_0.75").major, track.onset.limit.major);
  }
}

}  // namespace
}  // namespace neckline::testing
