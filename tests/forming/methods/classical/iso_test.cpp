// The classical methods and the rules of validity, on curves and fields whose answer is known in closed form.

#include "forming/methods/classical/iso.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/classical/flat_valley.h"
#include "forming/methods/classical/height_difference.h"
#include "forming/methods/classical/hog_svm.h"
#include "forming/methods/classical/two_zone.h"
#include "forming/specimen/failure_place.h"
#include "tests/support/scratch.h"
#include "tests/support/strip.h"

namespace neckline::testing {
namespace {

using namespace forming;
using ::testing::HasSubstr;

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
  EXPECT_THAT(bell([](double) { return 0; }, 8).refusal, HasSubstr("reaches beyond"));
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
  EXPECT_THAT(section.doubts, ::testing::ElementsAre(HasSubstr("no edge of the neck")));
}

TEST(Iso, TakesWindowsAndVerdictsFromAPerson) {
  const auto flat = [](double) { return 0; };
  // Clear of the neck's foot, the parabola is exact.
  EXPECT_NEAR(bell(flat, 25, {.windows_mm = {{-15, -5, 6, 16}}}).limit_major(), 0.3, 1e-4);
  EXPECT_THAT(bell(flat, 25, {.windows_mm = {{2, 5, 6, 16}}}).refusal, HasSubstr("not between"));
  EXPECT_THAT(bell(flat, 25, {.windows_mm = {{-6, -5, 6, 16}}, .use = true}).refusal,
              HasSubstr("fewer than 3 points"));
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

TEST(Iso, ReadsTheStrainBesideTheNeckOfAField) {
  const Onset onset = iso(strip(81, [](double x, double y, int stage) { return necking_strip(x + 3, y, stage); }));
  ASSERT_EQ(onset.status, Status::necked) << onset.reason;
  // The windows begin on the neck's shoulders, which lifts the fit a little.
  EXPECT_NEAR(onset.limit.major, 0.245, 0.01);
  EXPECT_NEAR(onset.limit.minor, 0, 1e-3);
}

}  // namespace
}  // namespace neckline::testing
