// From the specimens' limits to curves, and from those to a verdict or a solver's curve.

#include "engine/base/random.h"
#include "forming/flc/design_curve.h"
#include "forming/flc/gaps.h"
#include "forming/flc/smooth.h"
#include "forming/flc/summary.h"
#include "forming/flc/widths.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<Notice::Kind> kinds_of(const Notices& notices) {
  std::vector<Notice::Kind> kinds(notices.size());
  std::ranges::transform(notices, kinds.begin(), &Notice::kind);
  return kinds;
}

SpecimenResult limit_of(const char* geometry, double major, double minor, double by_line_fit = NAN) {
  return {.entry = {.geometry = geometry},
          .methods = {{kNetwork, {.status = Status::necked, .limit = {0, major, minor}, .uncertainty = 0.005}},
                      {kLineFit,
                       {.status = Status::necked,
                        .limit = {0, std::isnan(by_line_fit) ? major : by_line_fit, minor},
                        .uncertainty = 0.01}}}};
}

TEST(Curve, AveragesOnlyValidNeckedSpecimensByAscendingMinorStrain) {
  std::vector results{limit_of("A", 0.3, 0.1), limit_of("B", 0.5, -0.2), limit_of("A", 0.4, 0.1),
                      limit_of("A", 9, 9),     limit_of("C", 9, 9),      limit_of("A", 9, 9)};
  results[3].left_out = "edge";
  results[4].methods[kNetwork].status = Status::no_neck;
  results[5].methods[kNetwork].status = Status::invalid;
  const Curve curve = limit_curve(records_of(results), kNetwork);
  ASSERT_EQ(curve.size(), 2);
  EXPECT_EQ(curve[0].geometry, "B");
  EXPECT_NEAR(curve[1].major, 0.35, 1e-12);
  EXPECT_EQ(curve[1].specimens, 2);
  EXPECT_NEAR(curve[1].confidence, 12.706 * 0.05, 1e-4);
  EXPECT_NEAR(major_at(curve, 0), 0.4, 1e-12);
  EXPECT_TRUE(std::isnan(major_at(curve, 0.11)));
}

TEST(Notices, NameThinCampaignsAndDisagreement) {
  const std::vector results{limit_of("A", 0.3, 0.1, 0.314), limit_of("B", 0.5, -0.2, 0.484)};
  EXPECT_THAT(disagreeing_methods(results[0]), ::testing::IsEmpty());
  const Notices notices = CampaignSummary(record_of(results, {})).certified().notices;
  EXPECT_THAT(kinds_of(notices),
              ElementsAre(Notice::hidden_dip, Notice::few_geometries, Notice::few_repeats, Notice::lowest_at_an_end,
                          Notice::no_flat_sheet, Notice::methods_differ));
  EXPECT_EQ(notices.at(2).names, "B, A");
  EXPECT_EQ(notices.at(5).names, "line_fit is 0.02 lower at B");
}

TEST(KeelerBrazier, GivesItsKnownValue) {
  EXPECT_NEAR(keeler_brazier(1, 0.21), 0.3179, 1e-4);
  EXPECT_EQ(keeler_brazier(1, 0.3), keeler_brazier(1, 0.21));
}

TEST(Scatter, IsPooledButHidesNoWideGeometry) {
  const Curve curve =
      limit_curve(records_of({limit_of("A", 0.50, -0.2), limit_of("A", 0.52, -0.2), limit_of("B", 0.3, 0),
                              limit_of("B", 0.34, 0), limit_of("C", 0.4, 0.2)}),
                  kNetwork);
  const double pooled = std::sqrt((0.0002 + 0.0008) / 2);
  EXPECT_NEAR(curve[0].confidence, 4.303 * pooled / std::sqrt(2), 1e-4);
  EXPECT_NEAR(curve[1].confidence, 4.303 * 0.02, 1e-4);
  EXPECT_NEAR(curve[2].confidence, 4.303 * pooled, 1e-4);
  EXPECT_THAT(lower_curve({curve[2]}, {}), ::testing::IsEmpty());
}

TEST(Scatter, TheLowerCurveHoldsItsShareAsOftenAsItSays) {
  constexpr int kCampaigns = 300;
  // 90 % of normal values lie above this many deviations under the mean.
  constexpr double kDeviation = 0.01, kTenthPercentile = 0.3 - 1.2816 * kDeviation;
  Random random(5);
  int held = 0;
  for (int campaign = 0; campaign < kCampaigns; ++campaign) {
    std::vector<SpecimenResult> results;
    for (const char* geometry : {"A", "A", "B", "B", "C", "C", "D", "D"})
      results.push_back(limit_of(geometry, 0.3 + kDeviation * random.normal(), 0));
    held += lower_curve(limit_curve(records_of(results), kNetwork), {})[0].major <= kTenthPercentile ? 1 : 0;
  }
  EXPECT_GE(held, 0.93 * kCampaigns);
  EXPECT_LT(held, kCampaigns);
}

TEST(MidSurface, LiesHalfThePresentThicknessInside) {
  std::vector results{limit_of("A", 0.3, 0.1)};
  EXPECT_THAT(limit_curve(records_of(results), kNetwork, {}, Surface::mid), ::testing::IsEmpty());
  results[0].thickness_mm = 2;
  results[0].curvature = {1.0 / 50, 0};
  const CurvePoint point = limit_curve(records_of(results), kNetwork, {}, Surface::mid)[0];
  EXPECT_NEAR(point.major, 0.3 + std::log((50 - std::exp(-0.4)) / 50), 1e-9);
  EXPECT_NEAR(point.minor, 0.1, 1e-9);
}

TEST(FlatSheet, TakesTheBendingOffOnce) {
  // The middle of a 2 mm sheet runs in plane strain after a biaxial start of 0.02, on a dome of 50 mm.
  SpecimenRecord record{.thickness_mm = 2, .curvature = {0.02, 0.02}};
  Limit outer;
  for (int stage = 0; stage <= 30; ++stage) {
    const double major = 0.01 * stage, minor = std::min(major, 0.02);
    double bending = 0;
    for (int round = 0; round < 9; ++round) bending = -std::log1p(-0.02 * std::exp(-major - minor - 2 * bending));
    record.core_path.major.push_back(outer.major = major + bending);
    record.core_path.minor.push_back(outer.minor = minor + bending);
  }
  const Limit flat = on_surface(Surface::flat, outer, record).value_or(Limit());
  EXPECT_NEAR(flat.major, 0.3, 1e-6);
  EXPECT_NEAR(flat.minor, 0, 1e-6);
}

TEST(Statistics, CountTestsAndNotTheirPoints) {
  const auto curve_of = [](const std::vector<std::string>& names, bool same_times) {
    std::vector<SpecimenResult> results;
    for (const std::string& name : names) {
      const auto index = static_cast<double>(results.size());
      results.push_back(limit_of("W40", name == names.back() ? 0.4 : 0.29 + 0.01 * index, 0));
      results.back().entry.name = name;
      results.back().time_s = {0, same_times ? 1 : 1 + index};
    }
    return limit_curve(records_of(results), kNetwork).at(0);
  };
  for (const std::vector<std::string>& names :
       {std::vector<std::string>{"W40-1s0", "W40-1s1", "W40-1s2", "W40-2s0"},
        {"W40_1", "w40_1 Punkt 2", "W40_1_pt3", "W40_2"},
        {"W40_V1p1", "W40_V1p2", "W40_V1p3", "W40_V2p1"}}) {
    const CurvePoint point = curve_of(names, false);
    EXPECT_EQ(point.specimens, 2) << names[1];
    EXPECT_NEAR(point.major, 0.35, 1e-9);
    EXPECT_NEAR(point.major_deviation, 0.1 / std::sqrt(2), 1e-9);
  }
  for (const std::vector<std::string>& names : {std::vector<std::string>{"W40-1a", "W40-1b", "W40-2a"},
                                                {"W40-1-1", "W40-1-2", "W40-2-1"},
                                                {"W40/1/P1", "W40/1/P2", "W40/2/P1"}}) {
    EXPECT_EQ(curve_of(names, true).specimens, 2) << names[1];
    EXPECT_EQ(curve_of(names, false).specimens, 3) << names[1];
  }
  EXPECT_EQ(curve_of({"W40-1", "W40-2", "W40-3"}, true).specimens, 3);
}

TEST(SuggestedWidths, LieWhereTheStrainRatioReachesThatOfTheMinimum) {
  // The ratio of this sheet is a hyperbola in the width.
  const auto ratio_of = [](double width) { return 40 / (185 - width) - 0.65; };
  const auto suggested = [&](std::initializer_list<std::pair<const char*, double>> shafts) {
    Curve curve;
    for (const auto& [name, width] : shafts)
      curve.push_back(
          {.geometry = name, .major = 0.4, .minor = 0.4 * ratio_of(width) + 0.02, .path_ratio = ratio_of(width)});
    return suggested_widths(curve, gaps_in(curve, {}), {});
  };
  EXPECT_THAT(suggested({{"S030", 30}, {"S090", 90}, {"150 mm", 150}}), ElementsAre(128));
  EXPECT_THAT(suggested({{"S030", 30}, {"S090", 90}, {"S245", 160}}), ElementsAre(128));
  EXPECT_THAT(suggested({{"S030", 30}, {"S090", 90}, {"full", 160}}), ElementsAre(128));
  EXPECT_THAT(suggested({{"S030", 30}, {"S090", 90}}), ElementsAre(128, 147));
  EXPECT_THAT(suggested({{"S150", 150}, {"full", 160}}), ElementsAre(::testing::Lt(150), ::testing::Lt(60)));
  EXPECT_THAT(suggested({{"S030", 30}, {"S130", 130}, {"full", 160}}), ::testing::IsEmpty()) << "no gap";
  EXPECT_THAT(suggested({{"G1", 30}, {"G2", 90}, {"G3", 160}}), ::testing::IsEmpty()) << "no widths";
  EXPECT_THAT(suggested({{"R70", 30}, {"R50", 90}, {"R20", 150}}), ::testing::IsEmpty()) << "the radii of notches";
  const Curve steep{{.geometry = "W100", .major = 0.5, .minor = -0.18},
                    {.geometry = "W120", .major = 0.35, .minor = -0.08},
                    {.geometry = "W155", .major = 0.3, .minor = 0.11}};
  EXPECT_THAT(suggested_widths(steep, gaps_in(steep, {}), {}), ElementsAre(142, 148));
  // A straight line would give 80 mm, but that width was tested: it failed off the apex, far left of the minimum.
  const Curve ends{{.geometry = "W30", .major = 0.5, .minor = -0.2},
                   {.geometry = "W150", .major = 0.4, .minor = 0.27}};
  const SpecimenRecord aside{.geometry = "W80",
                             .exclusion = Exclusion::off_the_apex,
                             .methods = {{kNetwork, {.status = Status::necked, .limit = {0, 0.5, -0.15}}}}};
  EXPECT_THAT(suggested_widths(ends, gaps_in(ends, {}), {}), ElementsAre(80));
  EXPECT_THAT(suggested_widths(ends, gaps_in(ends, {}), {aside}), ElementsAre(130, 136));
  EXPECT_THAT(suggested_widths({}, {{Notice::neck_below, "x"}}, {{.name = "x", .geometry = "W145"}}),
              ElementsAre(145));
}

TEST(Fractures, AreThoseOfTheMethodThatSawNoNeck) {
  std::vector results{limit_of("A", 0.3, 0.1)};
  results[0].ending = {.last_valid_stage = 1, .cracked = true};
  results[0].core_path = {{0, 0.35}, {0, 0.1}};
  results[0].methods[kNetwork].status = Status::no_neck;
  EXPECT_EQ(fracture_points(records_of(results), kNetwork).at(0).major, 0.35);
  EXPECT_THAT(fracture_points(records_of(results), kLineFit), ::testing::IsEmpty());
}

/// Of minor and major strain.
Curve curve_through(std::initializer_list<std::pair<double, double>> points) {
  Curve curve;
  for (const auto& [minor, major] : points)
    curve.push_back({.geometry = std::string(1, static_cast<char>('A' + curve.size())),
                     .major = major,
                     .minor = minor,
                     .uncertainty = 0.005,
                     .specimens = 1});
  return curve;
}

TEST(Smooth, RecoversTheUsualShapeAndNeverRisesOverTheLineBetweenThePoints) {
  const auto right = [](double minor) { return 0.25 - 0.9 * 0.2 * std::expm1(-(minor - 0.03) / 0.2); };
  const Curve exact = smooth_curve(
      curve_through({{-0.27, 0.52}, {-0.07, 0.34}, {0.03, 0.25}, {0.13, right(0.13)}, {0.3, right(0.3)}}));
  EXPECT_NEAR(major_at(exact, -0.17), 0.43, 0.01);
  EXPECT_NEAR(major_at(exact, 0.2), right(0.2), 0.02);

  Random random(2);
  for (int round = 0; round < 10; ++round) {
    Curve rough = curve_through({{-0.3, 0.6}, {-0.1, 0.4}, {0.02, 0.3}, {0.1, 0.33}, {0.3, 0.4}});
    for (CurvePoint& point : rough) point.major += 0.04 * random.normal();
    const Curve smooth = smooth_curve(rough);
    for (int step = -30; step <= 30; ++step)
      EXPECT_LE(major_at(smooth, step / 100.0), major_at(rough, step / 100.0) + 0.005 + 5e-4) << step;
  }
}

TEST(Gaps, AreJudgedByTheStraightPartOfThePaths) {
  Curve curve = curve_through({{-0.2, 0.5}, {-0.0152, 0.3}, {0.3, 0.4}});
  EXPECT_THAT(gaps_in(curve, {}), ::testing::IsEmpty());
  // The same end, after a biaxial start.
  curve[1].path_ratio = -0.15;
  const Notices gaps = gaps_in(curve, {});
  ASSERT_THAT(kinds_of(gaps), ElementsAre(Notice::hidden_dip));
  EXPECT_FALSE(has_gap_between(gaps, curve[0], curve[1]));
  EXPECT_TRUE(has_gap_between(gaps, curve[1], curve[2]));
  curve[2] = {.major = 0.28, .minor = 0.01, .path_ratio = 0.2};
  EXPECT_THAT(gaps_in(curve, {}), ::testing::IsEmpty()) << "too short a segment to hide a dip";
  curve.pop_back();
  EXPECT_THAT(kinds_of(gaps_in(curve, {})), ElementsAre(Notice::no_minimum));
}

TEST(Gaps, HoldANeckBelowTheCurveThatCountsForNoMean) {
  std::vector results{limit_of("A", 0.5, -0.2), limit_of("B", 0.3, 0.02), limit_of("C", 0.39, -0.09)};
  results[2].left_out = "off the apex";
  EXPECT_NEAR(CampaignSummary(record_of(results, {})).certified().flc0(), 0.318, 1e-3);
  results[2].methods[kNetwork].limit.major = 0.33;
  results[2].methods[kLineFit] = Onset::invalid("no knee");
  for (const CurveSet& set : CampaignSummary(record_of(results, {})).sets) {
    EXPECT_THAT(kinds_of(set.gaps()), ElementsAre(Notice::neck_below)) << set.method;
    EXPECT_TRUE(std::isnan(set.flc0()));
    EXPECT_EQ(set.uncounted.size(), 1);
    EXPECT_NEAR(major_at(design_curve(set.points, set.gaps(), {}).points(), -0.09), 0.33, 1e-9);
  }
}

TEST(DesignCurve, ErrsLowWhereItWasNotMeasured) {
  const Curve bridged = curve_through({{-0.3, 0.7}, {0.5, 0.6}});
  EXPECT_NEAR(major_at(design_curve(bridged, gaps_in(bridged, {}), {}).points(), 0), 0.4, 1e-9);
  const Curve left_only = curve_through({{-0.3, 0.8}, {-0.2, 0.7}});
  EXPECT_NEAR(major_at(design_curve(left_only, gaps_in(left_only, {}), {.extend_right = 0.4}).points(), 0.3), 0.5,
              1e-9);
  Curve ending_early = curve_through({{-0.1, 0.45}, {0.05, 0.25}, {0.15, 0.4}});
  ending_early[1].path_ratio = 0.15;
  const Curve card = design_curve(ending_early, {}, {}).points();
  EXPECT_NEAR(major_at(card, 0.025), 0.25, 1e-9);
  EXPECT_NEAR(major_at(card, 0.275), 0.275, 1e-9);
  EXPECT_THAT(what_is_lacking({bridged[0]}, {.lower = ToleranceBound()}),
              ElementsAre(HasSubstr("two geometries"), HasSubstr("repeats")));
  EXPECT_THAT(tested_geometries({{.geometry = "S30"}}, {"S030-2", "S100-1", "notes.txt"}),
              ElementsAre("S30", "S100"));
}

TEST(DesignCurve, HasEndsThatAreSafeToExtrapolate) {
  for (const Curve& measured :
       {curve_through({{-0.05, 0.5}, {0, 0.3}, {0.02, 0.4}}), curve_through({{-0.2, 0.25}, {0, 0.3}, {0.1, 0.2}}),
        curve_through({{0.03, 0.3}, {0.06, 0.28}})}) {
    const Curve card = design_curve(measured, {}, {}).points();
    const double left = (card[0].major - card[1].major) / (card[1].minor - card[0].minor);
    EXPECT_GE(left, 0);
    EXPECT_LE(left, 1 + 1e-9);
    EXPECT_LE(major_at(card, 0), std::max(measured[0].major, measured[1].major));
    EXPECT_EQ(card.back().major, card.end()[-2].major);
    for (const CurvePoint& point : measured) EXPECT_EQ(major_at(card, point.minor), point.major);
  }
}

TEST(LowerEnvelope, KeepsRisingToTheLeftButNeverAboveOneOfItsCurves) {
  const std::vector curves{curve_through({{-0.1, 0.36}, {0, 0.28}, {0.3, 0.45}}),
                           curve_through({{-0.2, 0.46}, {0, 0.4}, {0.2, 0.3}})};
  const Curve envelope = lower_envelope({{"", curves[0], 0.8}, {"", curves[1], 0.3}});
  for (int step = -100; step <= 50; ++step) {
    const double minor = step / 100.0, least = std::min(allowed_at(curves[0], minor), allowed_at(curves[1], minor));
    EXPECT_NEAR(allowed_at(envelope, minor), step < -10 ? 0.36 + 0.3 * (-0.1 - minor) : least, 1e-9) << step;
    EXPECT_LE(allowed_at(envelope, minor), least + 1e-9) << step;
  }
}

Comparison compared(const std::vector<SpecimenResult>& results, decltype(Reference::curves) curves) {
  return CampaignSummary(record_of(results, {}), Reference{.curves = std::move(curves)})
      .comparison.value_or(Comparison());
}

TEST(Comparison, JudgesEachDifferenceAndTheBatch) {
  const std::vector results{limit_of("A", 0.29, 0), limit_of("A", 0.30, 0), limit_of("A", 0.31, 0)};
  const auto against = [&](double major, const char* method = kNetwork) {
    return compared(results, {{"", {{method, curve_through({{0, major}})}}}});
  };
  EXPECT_EQ(against(0.31).verdict, Verdict::accepted);
  EXPECT_EQ(against(0.32).verdict, Verdict::undecided);
  EXPECT_EQ(against(0.34).verdict, Verdict::rejected);
  EXPECT_NEAR(against(0.3 + 4.303 * 0.01 / std::sqrt(3)).differences[0].p_value, 0.05, 1e-4);
  EXPECT_EQ(against(0.3, kLineFit).method, kLineFit);
  EXPECT_THAT(kinds_of(against(0.3, kIso).obstacles), ElementsAre(Notice::no_shared_method));
  EXPECT_EQ(compared({results[0]}, {{"", {{"", curve_through({{0, 0.2}})}}}}).verdict, Verdict::undecided);
}

TEST(Comparison, AcceptsOnlyOnFullEvidenceOfTheSameMaterial) {
  std::vector results{limit_of("X", 0.5, -0.2), limit_of("X", 0.51, -0.2), limit_of("Y", 0.3, 0),
                      limit_of("Y", 0.31, 0)};
  const Curve low = curve_through({{-0.21, 0.4}, {0.01, 0.2}}), high = curve_through({{-0.21, 0.6}, {0.01, 0.4}});
  EXPECT_EQ(compared(results, {{"", {{"", low}}}}).verdict, Verdict::accepted);
  for (const Curve& other :
       {curve_through({{-0.1, 0.3}, {0.01, 0.2}}), curve_through({{-0.21, 0.4}, {0.01, 0.2}, {0.2, 0.2}})}) {
    const Comparison comparison = compared(results, {{"", {{"", other}}}});
    EXPECT_EQ(comparison.verdict, Verdict::undecided);
    EXPECT_THAT(kinds_of(comparison.obstacles), ElementsAre(Notice::not_compared));
  }
  const decltype(Reference::curves) both{{"dc04", {{"", high}}}, {"dp800", {{"", low}}}};
  EXPECT_EQ(compared(results, both).verdict, Verdict::undecided);
  results[0].material = "DC04";
  EXPECT_EQ(compared(results, both).verdict, Verdict::rejected);
}

}  // namespace
}  // namespace neckline::testing
