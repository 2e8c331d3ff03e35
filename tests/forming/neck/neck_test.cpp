#include <gtest/gtest.h>

#include "forming/neck/depth.h"
#include "forming/neck/flanks.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;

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

TEST(Neck, NeverLiesAcrossADeepGroove) {
  for (const double groove_rad : {0.2, 0.9, 1.6, 2.5}) {
    const NeckCore band{.centre = {20, 20}, .angle_rad = groove_rad};
    const auto angle_after = [&](double depth, double off_rad) {
      Image thinning(41, 41);
      for (int node = 0; node < thinning.size(); ++node)
        thinning[node] =
            static_cast<float>(0.3 + depth * std::exp(-std::pow(band.across(thinning.spot(node)) / 2.5, 2)));
      const NeckCore core{.nodes = {20 * 41 + 20}, .centre = band.centre, .angle_rad = groove_rad + off_rad};
      return along_its_groove(core, thinning, thinning, 0.5).angle_rad;
    };
    EXPECT_NEAR(angle_after(0.2, 1.3), groove_rad, 0.06);
    EXPECT_EQ(angle_after(0.2, 0.3), groove_rad + 0.3);
    EXPECT_EQ(angle_after(0.03, 1.3), groove_rad + 1.3);
  }
}

TEST(OnsetRule, DependsOnTheThicknessOnlyAbove2Mm) {
  EXPECT_EQ(rule_for(0.5).near_mm, 2);
  EXPECT_EQ(rule_for(2).far_mm, 3);
  EXPECT_EQ(rule_for(3).near_mm, 3);
  EXPECT_EQ(rule_for(3).far_mm, 4.5);
}

TEST(FlankHistory, GivesTheRatioAndWhereItCrossesTheRules) {
  const FlankHistory flanks = strip(91, fading_flanks).flanks;
  EXPECT_EQ(flanks.sides_in_view(), 2);
  EXPECT_NEAR(flanks.ratio(0.05, 0.15), 1, 0.01);
  EXPECT_NEAR(flanks.ratio(0.25, 0.27), 0.5, 0.01);
  EXPECT_NEAR(flanks.crossing().onset, 0.2933, 0.002);
  EXPECT_NEAR(flanks.crossing().rest, 0.34, 0.003);
  EXPECT_TRUE(std::isnan(strip(81, fading_flanks).flanks.crossing().rest));
  EXPECT_TRUE(std::isnan(strip(71, fading_flanks).flanks.crossing().onset));
}

TEST(FlankHistory, CountsOnlyTheLastRunUnderTheRule) {
  const FlankHistory flanks = strip(121, [](double x, double y, int stage) {
                                // The flanks rest from stage 20 to 40, and again from 100 on.
                                const int resting = std::clamp(stage - 20, 0, 20) + std::max(stage - 100, 0);
                                const double core = std::exp(0.004 * stage),
                                             rest = std::exp(0.004 * (stage - resting));
                                return point(rest * x + (core - rest) * std::clamp(x, -1.0, 1.0), y);
                              }).flanks;
  EXPECT_NEAR(flanks.crossing().onset, 0.4, 0.005);
}

TEST(FlankHistory, KnowsWhichFlanksAreInView) {
  const Specimen specimen = strip();
  EXPECT_EQ(FlankHistory(specimen.fields, specimen, {.near_mm = 14, .far_mm = 16}).sides_in_view(), 1);
  const FlankHistory beyond(specimen.fields, specimen, {.near_mm = 30, .far_mm = 40});
  EXPECT_EQ(beyond.sides_in_view(), 0);
  EXPECT_TRUE(std::isnan(beyond.crossing().onset));
}

TEST(NeckDepth, IsHowMuchThinnerTheCoreIsThanTheSheetBesideIt) {
  const Specimen specimen = strip(91, fading_flanks);
  const DepthHistory depths(specimen.fields, specimen, 1.2);
  EXPECT_NEAR(depths.at(0.1).percent, 0, 0.01);
  // At stage 80 the rest lags by 0.064.
  EXPECT_NEAR(depths.at(0.32).percent, -100 * std::expm1(-0.064), 0.1);
  EXPECT_NEAR(depths.at(0.32).micrometres, 1200 * (std::exp(-0.256) - std::exp(-0.32)), 1);
  EXPECT_EQ(depths.at(9).percent, depths.at(0.37).percent);
  EXPECT_TRUE(std::isnan(depths.at(NAN).percent));
}

TEST(NeckDepth, MeasuresItsDistanceAlongTheDeformedSheet) {
  // Stretch falls off as 1 / (1 + |x| / 10) from 2 in the middle, so 3 mm of deformed sheet are 10 (e^0.15 - 1) of
  // x.
  const Specimen specimen = strip(41, [](double x, double y, int stage) {
    return point(std::lerp(x, std::copysign(20 * std::log1p(std::abs(x) / 10), x), stage / 40.0), y);
  });
  const double core = specimen.core_path.major.back(), beside = std::log(2) - 0.15;
  EXPECT_NEAR(DepthHistory(specimen.fields, specimen, 1).at(core).percent, -100 * std::expm1(beside - core), 0.4);
}

}  // namespace
}  // namespace neckline::testing
