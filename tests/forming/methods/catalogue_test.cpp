// The classical methods and the rules of validity, on curves and fields whose answer is known in closed form.

#include "forming/methods/catalogue.h"
#include "engine/base/random.h"
#include "forming/methods/classical/flat_valley.h"
#include "forming/methods/classical/height_difference.h"
#include "forming/methods/classical/hog_svm.h"
#include "forming/methods/classical/iso.h"
#include "forming/methods/classical/two_zone.h"
#include "forming/specimen/failure_place.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::HasSubstr;

/// A band at x = 3 mm, 1.3 mm wide: the integral of its profile, which is 1 at its middle.
double band(double x) { return 1.3 * std::sqrt(std::numbers::pi) / 2 * std::erf((x - 3) / 1.3); }

/// Onto a cylinder whose top is at `apex_mm`, with the surface `sunk_mm` below it.
io::Point wrapped(const io::Point& flat, double radius_mm, double apex_mm, double sunk_mm) {
  const double angle = (flat[0] - apex_mm) / radius_mm;
  return point((radius_mm - sunk_mm) * std::sin(angle), flat[1],
               (radius_mm - sunk_mm) * std::cos(angle) - radius_mm);
}

/// The necking strip, flat at first, then on a cylinder of 50 mm.
Motion::Law on_a_punch(double off_apex_mm, const std::function<double(double x, int stage)>& sunk_mm) {
  return [=](double x, double y, int stage) {
    if (stage == 0) return point(x, y);
    return wrapped(necking_strip(x, y, stage), 50, necking_strip(3, 0, stage)[0] - off_apex_mm, sunk_mm(x, stage));
  };
}

TEST(Classical, PublishedMethodsAnswerForACrackWithoutANeckButNeverAboveItsStrain) {
  const Specimen specimen =
      cracked_strip(68, [](double x, double y, int stage) { return steady_groove(x + 3, y, stage); });
  for (const char* name : {kIso, kLineFit, "correlation"}) {
    const Onset onset = method_named(name).on_field(specimen, {}, Random(1)).onset;
    if (onset.status != Status::necked && name != kIso) {
      EXPECT_EQ(onset.status, Status::no_neck) << name;
      continue;
    }
    EXPECT_LE(onset.limit.major, specimen.core_path.major.back()) << name;
    EXPECT_THAT(onset.doubts, ::testing::Contains(kRuleSeesNoNeck)) << name;
  }
}

TEST(TwoZone, FindsWhereTheZonesPart) {
  const Onset onset = two_zone(strip(81, [](double x, double y, int stage) {
    const double late = std::max(stage - 60, 0);
    return point(std::exp(0.004 * (stage - late)) * (x + 0.005 * late * band(x)), y);
  }));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 60, 0.5);
}

TEST(HogSvm, FindsWhereTheIncrementsTakeOnADirection) {
  const auto noisy = [](int delay) {
    return [=](double x, double y, int stage) {
      Random random = Random(stage).fork(std::lround(1000 * x + 2 * y));
      const io::Point exact = necking_strip(x, y, std::min(stage, 60) + std::max(stage - 60 - delay, 0));
      return point(exact[0] + 2e-4 * random.normal(), exact[1] + 2e-4 * random.normal());
    };
  };
  const Onset onset = hog_svm(strip(81, noisy(0)));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 61, 2);
  EXPECT_NEAR(hog_svm(strip(89, noisy(8))).limit.stage, 69, 2);
  EXPECT_THAT(hog_svm(strip(81, noisy(0)), 0.5).reason, HasSubstr("needs 10"));
  EXPECT_EQ(hog_svm(strip(55, noisy(0))).status, Status::invalid);
}

TEST(HeightDifference, FindsWhereTheNeckBeginsToSink) {
  const auto sunk_mm = [](double x, int stage) {
    return 0.004 * std::max(stage - 66, 0) * std::exp(-std::pow(x - 3, 2));
  };
  const Onset onset = height_difference(strip(81, on_a_punch(0, sunk_mm)));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 66, 1);
  EXPECT_THAT(height_difference(strip()).reason, HasSubstr("three dimensions"));
}

TEST(FlatValley, FindsTheFlatMoment) {
  // A parabolic valley whose curvature on the deformed sheet cancels the cylinder's at stage 70.
  const auto sunk_mm = [](double x, int stage) {
    const auto from_neck = [&](double place) {
      return necking_strip(place, 0, stage)[0] - necking_strip(3, 0, stage)[0];
    };
    return std::max(stage - 60, 0) / 10.0 / (2 * 50) *
           std::max(std::pow(from_neck(6), 2) - std::pow(from_neck(x), 2), 0.0);
  };
  const Onset onset = flat_valley(strip(81, on_a_punch(0, sunk_mm)));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 70, 0.3);
  EXPECT_THAT(flat_valley(strip()).reason, HasSubstr("curved"));
}

TEST(Curvature, IsThatOfThePunchAlongTheMajorStrain) {
  const Specimen bent = strip(81, on_a_punch(0, [](double, int) { return 0; })), flat = strip();
  const Curvature curvature = curvature_at(bent.fields, bent.core, bent.last());
  EXPECT_NEAR(curvature.major, 1.0 / 50, 5e-4);
  EXPECT_NEAR(curvature.minor, 0, 1e-5);
  EXPECT_NEAR(curvature_at(flat.fields, flat.core, flat.last()).major, 0, 1e-6);
}

TEST(Classical, NoneDatesATestWithoutANeckAndEachStatesAnUncertainty) {
  const Specimen even = strip(55, necking_strip), necked = strip();
  for (const Method& method : all_methods()) {
    if (method.recipe != nullptr) continue;
    EXPECT_EQ(method.on_field(even, {}, Random(1)).onset.status, Status::no_neck) << method.name;
    const Onset onset = method.on_field(necked, {}, Random(1)).onset;
    EXPECT_TRUE(onset.status == Status::necked ? onset.uncertainty > 0 : !onset.reason.empty()) << method.name;
  }
  EXPECT_THAT([] { chosen_methods({"volk"}); }, refuses<UsageError>("line_fit"));
  EXPECT_THAT(chosen_methods({"iso", "network"}), ::testing::ElementsAre("iso", "network"));
}

TEST(Uncertainty, HoldsTheStageSpacingAndTheWindow) {
  const StrainPath path{{0, 0.1, 0.2, 0.3}, {0, 0, 0, 0}};
  const Onset onset = with_window_uncertainty([&](double scale) {
    Onset answer;
    answer.settle(path, 1 + 0.4 * scale);
    return answer;
  });
  EXPECT_NEAR(onset.uncertainty, std::hypot(0.1 / std::sqrt(12), 0.04), 1e-9);
}

TEST(Uncertainty, IsWideIfAnotherWindowFails) {
  const StrainPath path{{0.3, 0.3001, 0.3002}, {0, 0, 0}};
  const auto failing_at = [&](double bad_scale) {
    return with_window_uncertainty([&](double scale) {
             Onset answer;
             if (scale != bad_scale) answer.settle(path, 1);
             return answer;
           })
        .uncertainty;
  };
  EXPECT_NEAR(failing_at(0.5), 0.06, 1e-3);
  EXPECT_NEAR(failing_at(2), 0.06, 1e-3);
  EXPECT_NEAR(failing_at(0), 0.002, 1e-4);
}

TEST(Validity, RefusesANeckFarFromTheApex) {
  const auto smooth = [](double, int) { return 0.0; };
  EXPECT_EQ(off_the_apex(strip(81, on_a_punch(13, smooth))), "");
  EXPECT_THAT(off_the_apex(strip(81, on_a_punch(18, smooth))), HasSubstr("18 %"));
  const Specimen only_tilted = strip(81, [](double x, double y, int stage) {
    const double along = necking_strip(x, y, stage)[0], angle = 0.006 * stage;
    return point(along * std::cos(angle), y, along * std::sin(angle));
  });
  EXPECT_EQ(off_the_apex(only_tilted), "");
}

TEST(Validity, RefusesACrackFromTheEdge) {
  EXPECT_THAT(at_the_edge(strip(81,
                                [](double x, double y, int stage) {
                                  const double share = std::exp(-std::pow((y - 7.5) / 3, 2));
                                  return point(std::lerp(necking_strip(x, y, std::min(stage, 60))[0],
                                                         necking_strip(x, y, stage)[0], share),
                                               y);
                                })),
              HasSubstr("edge"));
  EXPECT_EQ(at_the_edge(strip()), "");
}

}  // namespace
}  // namespace neckline::testing
