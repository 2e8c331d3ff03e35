#include "forming/methods/checks.h"

#include "engine/base/text.h"
#include "tests/support/scratch.h"

namespace neckline::testing {
namespace {

using namespace forming;

/// A clear neck in a test that cracks.
Evidence clear_neck() {
  return {.end = TestEnd::cracked,
          .thickness_mm = 1,
          .pitch_mm = 0.55,
          .smoothing_mm = 0,
          .flanks_in_view = 2,
          .growth = 0.4,
          .strain_ratio = 0,
          .final_thinning = 0.04,
          .share_of_peak = 1,
          .final_ratio = 0.05,
          .flanks_stopped = true,
          .since_rule = 0.1,
          .since_onset = 0.1,
          .groove_percent = 0,
          .step_at_onset = 0.005,
          .last_step = 0.005,
          .ratio_fall = 0.01,
          .noise = 0.02,
          .strain_before_crack = 0};
}

/// A crack without a neck.
Evidence even_strain() {
  Evidence seen = clear_neck();
  seen.since_rule = NAN;
  seen.since_onset = 0;
  seen.final_ratio = 0.5;
  return seen;
}

template <class Value>
Evidence with(Evidence seen, Value Evidence::* member, std::type_identity_t<Value> value) {
  seen.*member = value;
  return seen;
}

TEST(Checks, EachObjectsToItsOwnFaultAndIsInTheManual) {
  using enum Check;
  using E = Evidence;
  const E neck = clear_neck(), even = even_strain(), stopped = with(neck, &E::end, TestEnd::stopped),
          young = with(with(stopped, &E::since_rule, 0.02), &E::since_onset, 0.02);
  const std::map<Check, Evidence> faults{
      {thin_sheet, with(neck, &E::thickness_mm, 0.2)},
      {thick_sheet, with(neck, &E::thickness_mm, 6)},
      {spacing, with(neck, &E::pitch_mm, 1.7)},
      {flanks, with(neck, &E::flanks_in_view, 1)},
      {growth, with(neck, &E::growth, 0.04)},
      {path, with(neck, &E::strain_ratio, -0.9)},
      {noise, with(neck, &E::noise, 0.2)},
      {lost, with(even, &E::lost_after, 0)},
      {few_stages, with(neck, &E::smoothing_mm, NAN)},
      {filter, with(even, &E::smoothing_mm, 0.8)},
      {coarse, with(even, &E::pitch_mm, 1.2)},
      {groove, with(with(stopped, &E::flanks_stopped, false), &E::groove_percent, 7)},
      {slow, with(even, &E::last_step, 0.03)},
      {no_crack_seen, with(even, &E::strain_before_crack, NAN)},
      {incomplete, with(even, &E::strain_before_crack, 0.03)},
      {gap, with(neck, &E::step_at_onset, 0.1)},
      {delay, with(neck, &E::smoothing_mm, 0.65)},
      {wrinkle, with(neck, &E::share_of_peak, 0.4)},
      {start, with(neck, &E::growth, 0.11)},
      {agreement, with(neck, &E::since_rule, 0.3)},
      {thinning, with(even, &E::final_thinning, 0.001)},
      {ratio, even},
      {diffuse, with(stopped, &E::flanks_stopped, false)},
      {bands, with(young, &E::moving_bands, true)},
      {onset, with(young, &E::since_onset, 0)}};
  const std::string manual = io::read_bytes(NECKLINE_SOURCE_DIR "/docs/methods.md", std::string::npos);
  EXPECT_FALSE(check_network(neck));
  EXPECT_FALSE(check_network(with(neck, &E::moving_bands, true)));
  EXPECT_FALSE(check_network(with(faults.at(wrinkle), &E::at_crack, true)));
  ASSERT_EQ(faults.size(), check_entries().size());
  for (const auto& [check, evidence] : faults) {
    const CheckEntry& entry = entry_of(check);
    const FailedCheck failure = check_network(evidence).value_or(FailedCheck{check == onset ? gap : onset, 0, 0});
    EXPECT_STREQ(entry_of(failure.check).name, entry.name);
    for (const char* unfilled : {"nan", "{", "}"})
      EXPECT_THAT(refusal_for(failure).reason, ::testing::Not(::testing::HasSubstr(unfilled)));
    EXPECT_THAT(manual, ::testing::HasSubstr(text("| `{}` | `{}`", entry.name, name_of(entry.status))));
  }
}

TEST(Checks, RefuseTheSameFiltersInALiveTestAsInAStoredOne) {
  Evidence seen = with(clear_neck(), &Evidence::ratio_fall, 1);
  for (int tenths = 0; tenths < 15; ++tenths) {
    seen.smoothing_mm = 0.05 + 0.1 * tenths;
    EXPECT_EQ(check_signal(seen).has_value(), tenths >= 7) << tenths;
    EXPECT_EQ(check_network(seen).has_value(), tenths >= 7) << tenths;
  }
}

TEST(Checks, GiveNoLimitWhereANumberWasNotMeasured) {
  using E = Evidence;
  const auto status_without = [](const Evidence& seen, double E::* number) {
    const CheckResult failure = check_network(with(seen, number, NAN));
    return failure ? entry_of(failure->check).status : Status::necked;
  };
  for (double E::* number : {&E::thickness_mm, &E::pitch_mm, &E::smoothing_mm, &E::growth, &E::strain_ratio,
                             &E::share_of_peak, &E::since_onset, &E::step_at_onset, &E::noise})
    EXPECT_EQ(status_without(clear_neck(), number), Status::invalid);
  for (double E::* number :
       {&E::smoothing_mm, &E::share_of_peak, &E::last_step, &E::strain_before_crack, &E::noise})
    EXPECT_EQ(status_without(even_strain(), number), Status::invalid);
  EXPECT_TRUE(check_network({}));
}

}  // namespace
}  // namespace neckline::testing
