// The classical methods and the rules of validity, on curves and fields whose answer is known in closed form.

#include "engine/base/random.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/classical/correlation.h"
#include "forming/methods/classical/flat_valley.h"
#include "forming/methods/classical/height_difference.h"
#include "forming/methods/classical/hog_svm.h"
#include "forming/methods/classical/iso.h"
#include "forming/methods/classical/line_fit.h"
#include "forming/methods/classical/rate_ratio.h"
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

TEST(LineFit, DatesAKnownNeck) {
  const Onset onset = line_fit(strip());
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 60, 2);
  EXPECT_NEAR(onset.limit.major, 0.24, 0.01);
  EXPECT_NEAR(onset.limit.minor, 0, 1e-4);
}

TEST(RateRatio, FindsWhereTheFlanksFallToAThird) {
  const Onset onset = rate_ratio(strip(91, fading_flanks));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  EXPECT_NEAR(onset.limit.stage, 73.3, 0.5);
  EXPECT_EQ(rate_ratio(strip(71, fading_flanks)).status, Status::no_neck);
}

TEST(RateRatio, NeedsACrackOrFlanksAtRest) {
  const auto cracking_after = [](int stage) {
    return rate_ratio({std::make_shared<Motion>(91, fading_flanks),
                       {.thickness_mm = 1, .punch_speed_mm_s = 0.2, .last_stage = stage}});
  };
  EXPECT_THAT(rate_ratio(strip(78, fading_flanks)).reason, HasSubstr("ends without a crack"));
  EXPECT_NEAR(cracking_after(80).limit.stage, 73.3, 0.5);
  // However little travel is left.
  EXPECT_NEAR(cracking_after(77).limit.stage, 73.3, 0.5);
}

TEST(RateRatio, StopsAtADeepGrooveWhoseFlanksThinOn) {
  const Onset onset = rate_ratio(cracked_strip(101, steady_groove));
  EXPECT_NEAR(onset.limit.major, 0.284, 0.002) << onset.reason;
  EXPECT_EQ(onset.decided_by, Criterion::depth);
  EXPECT_EQ(rate_ratio(cracked_strip(91, fading_flanks)).decided_by, Criterion::flanks);
  EXPECT_EQ(rate_ratio(cracked_strip(68, steady_groove)).status, Status::no_neck);
  // Without a crack it may be a notch, but it is never "no neck".
  EXPECT_EQ(rate_ratio(strip(101, steady_groove)).status, Status::invalid);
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

TEST(Correlation, FollowsTheClosedFormAndPeaksAsTheStrainRunsAway) {
  // With a second derivative of max(t - 1, 0)², the coefficient over [0, T] is a function of u = 1 - 1 / T alone.
  // It rises for as long as that law holds, so its peak must come soon after the steep rise that begins at t = 2.5.
  Timeline timeline;
  StrainPath path;
  for (int stage = 0; stage <= 300; ++stage) {
    const double t = 0.01 * stage;
    timeline.time_s.push_back(t);
    path.major.push_back(0.02 * t + 0.01 * std::pow(std::max(t - 1, 0.0), 4) / 12 +
                         40 * std::pow(std::max(t - 2.5, 0.0), 8));
    path.minor.push_back(0);
  }
  timeline.travel.mm = timeline.time_s;
  const Onset onset = correlation(timeline, path, 3);
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  const double u = 1 - 1 / 2.0;
  const auto at_two_seconds = std::ranges::find(onset.series.at("stage"), 200) - onset.series.at("stage").begin();
  EXPECT_NEAR(onset.series.at("coefficient").at(at_two_seconds),
              (u * u * u / 6 - std::pow(u, 4) / 12) / std::sqrt((std::pow(u, 5) / 5 - std::pow(u, 6) / 9) / 12),
              0.01);
  EXPECT_NEAR(onset.limit.stage, 258, 8);
}

TEST(Correlation, PeaksBeforeANoisyNeckLevelsOff) {
  // The acceleration grows along a line, until a logistic rise of the strain rate outgrows that at stage 100. That
  // rise is steepest at stage 128.
  for (const double noise : {0.0003, 0.001}) {
    for (int seed = 3; seed < 8; ++seed) {
      Timeline timeline;
      StrainPath path;
      Random random(seed);
      for (int stage = 0; stage <= 140; ++stage) {
        const double t = 0.025 * stage;
        timeline.time_s.push_back(t);
        path.major.push_back(0.02 * t + 0.004 * t * t * t + 0.1 * std::log1p(std::exp(6 * (t - 3.2))) +
                             noise * random.normal());
        path.minor.push_back(0);
      }
      timeline.travel.mm = timeline.time_s;
      EXPECT_NEAR(correlation(timeline, path).limit.stage, 100, 15) << noise << ", " << seed;
    }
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

/// 0.3 / (1 + x² / 200) in major strain and 0.7 of that in thinning, under a narrow neck.
Section bell(
    const std::function<double(double)>& extra = [](double) { return 0; }, int reach_mm = 25,
    const io::SectionSettings& by_hand = {}) {
  Section section{.by_hand = by_hand};
  for (int mm = -reach_mm; mm <= reach_mm; ++mm) {
    const double x = mm - 0.3, major = 0.3 / (1 + x * x / 200) + 0.3 * std::exp(-x * x) + extra(x);
    section.distance_mm.push_back(mm);
    section.major.push_back(major);
    section.thinning.push_back(0.7 * major);
  }
  fit_section(section);
  return section;
}

TEST(Iso, RecoversTheInverseParabolaUnderANeck) {
  const Section section = bell();
  ASSERT_EQ(section.refusal, "");
  EXPECT_NEAR(section.crack_mm, 0.3, 0.15);
  EXPECT_NEAR(section.limit_major(), 0.3, 0.006);
  EXPECT_NEAR(1 / section.thinning_fit.at(section.crack_mm), 0.21, 0.005);
  EXPECT_EQ(section.windows_mm[3] - section.windows_mm[2], 7);
  EXPECT_THAT(section.doubts, ::testing::IsEmpty());
  EXPECT_THAT(bell([](double) { return 0; }, 8).refusal, HasSubstr("runs off"));
}

TEST(Iso, TakesTheFilteredShoulderWhereARippleMisleads) {
  // The plain second derivative peaks behind the ripple, at 6 mm.
  const Section section = bell([](double x) {
    return 0.3 * (std::exp(-x * x / 5) - std::exp(-x * x)) + 0.1 * std::exp(-4 * std::pow(x - 3.7, 2));
  });
  EXPECT_EQ(section.windows_mm[2], 3);
}

TEST(Iso, EndsAWindowBeforeASecondPeakAndSaysSo) {
  const Section section = bell([](double x) { return 0.1 * std::exp(-std::pow(x - 10, 2)); });
  ASSERT_EQ(section.refusal, "");
  EXPECT_EQ(section.windows_mm[3], 8);
  EXPECT_NEAR(section.limit_major(), 0.3, 0.01);
  EXPECT_THAT(section.doubts, ::testing::ElementsAre(HasSubstr("second peak")));
}

TEST(Iso, FlagsANeckTooWideForItsShoulders) {
  const Section section = bell([](double x) { return 0.1 * std::exp(-x * x / 60) - 0.3 * std::exp(-x * x); });
  ASSERT_EQ(section.refusal, "");
  EXPECT_EQ(section.windows_mm[2], 6);
  EXPECT_THAT(section.doubts, ::testing::ElementsAre(HasSubstr("no shoulder")));
}

TEST(Iso, TakesWindowsAndVerdictsFromAPerson) {
  const auto flat = [](double) { return 0; };
  // Clear of the neck's foot, the parabola is exact.
  EXPECT_NEAR(bell(flat, 25, {.windows_mm = {{-15, -5, 6, 16}}}).limit_major(), 0.3, 1e-4);
  EXPECT_THAT(bell(flat, 25, {.windows_mm = {{2, 5, 6, 16}}}).refusal, HasSubstr("not between"));
  EXPECT_THAT(bell(flat, 25, {.windows_mm = {{-6, -5, 6, 16}}, .use = true}).refusal, HasSubstr("under 3 points"));
  EXPECT_EQ(bell(flat, 25, {.use = false}).refusal, "dropped by hand");
  const Section accepted = bell(flat, 8, {.use = true});
  EXPECT_EQ(accepted.refusal, "");
  EXPECT_NEAR(accepted.limit_major(), 0.3, 0.015);
}

TEST(Iso, MovesASectionAlongTheNeck) {
  Specimen specimen = strip();
  specimen.sections_by_hand[2].shift_mm = 25;
  const std::vector<Section> sections = iso_sections(specimen);
  EXPECT_THAT(sections[1].major, ::testing::IsEmpty());
  EXPECT_THAT(sections[2].major, ::testing::Not(::testing::IsEmpty()));
}

TEST(Curvature, IsThatOfThePunchAlongTheMajorStrain) {
  const Specimen bent = strip(81, on_a_punch(0, [](double, int) { return 0; })), flat = strip();
  const Curvature curvature = curvature_at(bent.fields, bent.core, bent.last());
  EXPECT_NEAR(curvature.major, 1.0 / 50, 5e-4);
  EXPECT_NEAR(curvature.minor, 0, 1e-5);
  EXPECT_NEAR(curvature_at(flat.fields, flat.core, flat.last()).major, 0, 1e-6);
}

TEST(Iso, ReadsTheStrainBesideTheNeckOfAField) {
  const Onset onset = iso(strip(81, [](double x, double y, int stage) { return necking_strip(x + 3, y, stage); }));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  // The windows begin on the neck's shoulders, which lifts the fit a little.
  EXPECT_NEAR(onset.limit.major, 0.245, 0.01);
  EXPECT_NEAR(onset.limit.minor, 0, 1e-3);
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
