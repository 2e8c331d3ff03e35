// From the specimens' limits to curves, and from those to a verdict or a solver's curve.

#include "engine/base/random.h"
#include "forming/flc/comparison.h"
#include "forming/flc/design_curve.h"
#include "forming/flc/gaps.h"
#include "forming/flc/notices.h"
#include "forming/flc/smooth.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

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
  const Curve curve = limit_curve(results, kNetwork);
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
  EXPECT_THAT(campaign_notices(results), ElementsAre(HasSubstr("2 of the 5"), HasSubstr("for B, A"),
                                                     HasSubstr("near plane strain"), HasSubstr("line_fit -0.016")));
}

TEST(KeelerBrazier, GivesItsKnownValue) {
  EXPECT_NEAR(keeler_brazier(1, 0.21), 0.3179, 1e-4);
  EXPECT_EQ(keeler_brazier(1, 0.3), keeler_brazier(1, 0.21));
}

TEST(Scatter, IsPooledButHidesNoWideGeometry) {
  const Curve curve = limit_curve({limit_of("A", 0.50, -0.2), limit_of("A", 0.52, -0.2), limit_of("B", 0.3, 0),
                                   limit_of("B", 0.34, 0), limit_of("C", 0.4, 0.2)},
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
    held += lower_curve(limit_curve(results, kNetwork), {})[0].major <= kTenthPercentile ? 1 : 0;
  }
  EXPECT_GE(held, 0.93 * kCampaigns);
  EXPECT_LT(held, kCampaigns);
}

TEST(MidSurface, LiesHalfThePresentThicknessInside) {
  std::vector results{limit_of("A", 0.3, 0.1)};
  EXPECT_THAT([&] { limit_curve(results, kNetwork, {}, Surface::mid); }, refuses("curvature"));
  results[0].thickness_mm = 2;
  results[0].curvature = {1.0 / 50, 0};
  const CurvePoint point = limit_curve(results, kNetwork, {}, Surface::mid)[0];
  EXPECT_NEAR(point.major, 0.3 + std::log((50 - std::exp(-0.4)) / 50), 1e-9);
  EXPECT_NEAR(point.minor, 0.1, 1e-9);
}

TEST(Fractures, AreThoseOfTheMethodThatSawNoNeck) {
  std::vector results{limit_of("A", 0.3, 0.1)};
  results[0].ending = {.last_valid_stage = 1, .cracked = true};
  results[0].core_path = {{0, 0.35}, {0, 0.1}};
  results[0].methods[kNetwork].status = Status::no_neck;
  EXPECT_EQ(fracture_points(results, kNetwork).at(0).major, 0.35);
  EXPECT_THAT(fracture_points(results, kLineFit), ::testing::IsEmpty());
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

TEST(Smooth, RecoversTheUsualShapeAndNeverRisesOverAPoint) {
  const auto right = [](double minor) { return 0.25 - 0.9 * 0.2 * std::expm1(-(minor - 0.03) / 0.2); };
  const Curve exact = smooth_curve(
      curve_through({{-0.27, 0.52}, {-0.07, 0.34}, {0.03, 0.25}, {0.13, right(0.13)}, {0.3, right(0.3)}}));
  EXPECT_NEAR(major_at(exact, -0.17), 0.43, 1e-3);
  EXPECT_NEAR(major_at(exact, 0.2), right(0.2), 1e-3);

  Random random(2);
  for (int round = 0; round < 10; ++round) {
    Curve rough = curve_through({{-0.3, 0.6}, {-0.1, 0.4}, {0.02, 0.3}, {0.1, 0.33}, {0.3, 0.4}});
    for (CurvePoint& point : rough) point.major += 0.04 * random.normal();
    const Curve smooth = smooth_curve(rough);
    for (const CurvePoint& point : rough)
      EXPECT_LE(major_at(smooth, point.minor), point.major + point.uncertainty + 1e-9);
  }
}

TEST(DesignCurve, StopsAtAGapUntilItIsAcceptedAndThenErrsLow) {
  const Curve whole = curve_through({{-0.3, 0.7}, {0.02, 0.4}, {0.3, 0.6}}), bridged{whole[0], whole[2]};
  EXPECT_THAT(design_curve(whole, {}, {"A", "b", "C"}, {}).cautions, ::testing::IsEmpty());
  EXPECT_THAT([&] { design_curve(whole, {}, {"A", "D"}, {}); }, refuses<Error>("without a limit: D"));
  EXPECT_THAT([&] { design_curve(bridged, {}, {}, {}); }, refuses<Error>("near plane strain"));
  const DesignCurve accepted = design_curve(bridged, {}, {"B"}, {.accept_gaps = true});
  EXPECT_NEAR(major_at(accepted.points, 0), 0.4, 1e-9);
  EXPECT_THAT(accepted.cautions,
              ElementsAre(HasSubstr("limit: B"), HasSubstr("No point"), HasSubstr("thinning of A")));
  const Curve left_only = curve_through({{-0.3, 0.8}, {-0.2, 0.7}});
  EXPECT_NEAR(major_at(design_curve(left_only, {}, {}, {.accept_gaps = true, .extend_right = 0.4}).points, 0.3),
              0.5, 1e-9);
  EXPECT_THAT(tested_geometries({limit_of("S30", 0.3, 0)}, {"S030-2", "S100-1", "notes.txt"}),
              ElementsAre("S30", "S100"));
}

TEST(DesignCurve, HasEndsThatAreSafeToExtrapolate) {
  for (const Curve& measured :
       {curve_through({{-0.05, 0.5}, {0, 0.3}, {0.02, 0.4}}), curve_through({{-0.2, 0.25}, {0, 0.3}, {0.1, 0.2}}),
        curve_through({{0.03, 0.3}, {0.06, 0.28}})}) {
    const Curve card = design_curve(measured, {}, {}, {}).points;
    const double left = (card[0].major - card[1].major) / (card[1].minor - card[0].minor);
    EXPECT_GE(left, 0);
    EXPECT_LE(left, 1 + 1e-9);
    EXPECT_LE(major_at(card, 0), std::max(measured[0].major, measured[1].major));
    EXPECT_EQ(card.back().major, card.end()[-2].major);
    for (const CurvePoint& point : measured) EXPECT_EQ(major_at(card, point.minor), point.major);
  }
}

TEST(Comparison, JudgesEachDifferenceAndTheBatch) {
  const std::vector results{limit_of("A", 0.29, 0), limit_of("A", 0.30, 0), limit_of("A", 0.31, 0)};
  const auto against = [&](double major, const char* method = kNetwork) {
    return compare(results, {.curves = {{method, curve_through({{0, major}})}}}, {.tolerance = 0.03});
  };
  EXPECT_EQ(against(0.31).verdict, Verdict::accepted);
  EXPECT_EQ(against(0.32).verdict, Verdict::undecided);
  EXPECT_EQ(against(0.34).verdict, Verdict::rejected);
  EXPECT_NEAR(against(0.3 + 4.303 * 0.01 / std::sqrt(3)).differences[0].p_value, 0.05, 1e-4);
  EXPECT_EQ(against(0.3, kLineFit).method, kLineFit);
  EXPECT_THAT(against(0.3, kIso).cautions, ElementsAre(HasSubstr("no method")));
  EXPECT_EQ(compare({results[0]}, {.curves = {{"", curve_through({{0, 0.2}})}}}, {}).verdict, Verdict::undecided);
}

}  // namespace
}  // namespace neckline::testing
