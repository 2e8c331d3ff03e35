#include "forming/methods/checks.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/thresholds.h"

namespace neckline::forming {
namespace {

using enum Status;

constexpr auto kEntries = std::to_array<CheckEntry>({
    {"thin_sheet", invalid, true, "the method is meant for sheets of at least {1} mm"},
    {"thick_sheet", invalid, true, "the method is meant for sheets of at most {1} mm"},
    {"spacing", invalid, true,
     "points {0:.2f} mm apart cannot resolve the neck; export them at most {1:.1f} mm apart"},
    {"flanks", invalid, true,
     "the measured field does not reach the sheet on both sides of the neck; measure a larger area"},
    {"growth", invalid, false, "major strain grows by only {0:.3f} during the recording; {1} is needed"},
    {"path", invalid, false,
     "minor strain is {0:.2f} times major strain, which is unlike any test that the network was trained on"},
    {"noise", invalid, true,
     "the thinning rate scatters by {0:.2f} of the neck's rate, and the limit is {1}; reduce the noise"},
    {"lost", invalid, true,
     "after stage {0:.0f} the neck is no longer measured correctly, but the test goes on. Check the paint, the "
     "light and the cameras, and repeat the test"},
    {"few_stages", invalid, true,
     "there are too few stages to tell whether the DIC system has smoothed the strains; record faster"},
    {"filter", invalid, true,
     "the DIC system has smoothed over about {0:.1f} mm, which hides the start of a neck; export positions, "
     "without a filter"},
    {"coarse", invalid, false,
     "no neck is seen, but points {0:.2f} mm apart may hide one; export them closer together"},
    {"groove", invalid, false, "the sheet has a groove {0:.0f} % deep, which is not yet known to be a neck"},
    {"slow", invalid, false,
     "no neck is seen, but one could have formed between two stages, in which major strain grows by {0:.3f}; "
     "record faster"},
    {"no_crack_seen", invalid, false,
     "no neck is seen, but no stage after the last valid one shows the sheet around the crack. If the sheet did "
     "crack there, "
     "give --last-stage"},
    {"incomplete", invalid, false,
     "no neck is seen, but the sheet strains further between the last valid stage and the crack; stages or "
     "points are missing there"},
    {"gap", invalid, true,
     "around the onset the neck strains by {0:.2f} between two stages that show it; record faster, or avoid glare"},
    {"delay", invalid, true,
     "the DIC system has smoothed over about {0:.1f} mm, which delays the onset; export positions, without a "
     "filter"},
    {"wrinkle", invalid, false,
     "the place that thins fastest has only {0:.2f} of the sheet's greatest thinning, so it may be a wrinkle or a "
     "false match"},
    {"start", invalid, false, "the thinning is localised from the first stages on, as at a notch"},
    {"agreement", invalid, false,
     "the network and the measured flanks disagree about the onset by {0:.2f} of major strain; the limit is "
     "{1:.2f}"},
    {"thinning", no_neck, false, "the sheet hardly thins during the recording"},
    {"ratio", no_neck, false, "at the end, the thinning rate of the flanks is still {0:.0f} % of that of the core"},
    {"diffuse", no_neck, false,
     "the flanks have not stopped thinning: their rate is still {0:.0f} % of that of the core"},
    {"bands", invalid, false,
     "the sheet strains in moving bands, and the test ends before it is clear that this band is a neck"},
    {"onset", no_neck, false, "thinning has not localised into a neck by the last valid stage"},
});
static_assert(kEntries.size() == static_cast<std::size_t>(Check::onset) + 1);

CheckResult require(bool passes, Check check, double measured, double limit = NAN) {
  return passes ? CheckResult() : FailedCheck{check, measured, limit};
}
CheckResult at_most(Check check, double measured, double limit) {
  return require(measured <= limit, check, measured, limit);
}
CheckResult at_least(Check check, double measured, double limit) {
  return require(measured >= limit, check, measured, limit);
}
CheckResult only_if(bool applies, CheckResult failure) { return applies ? failure : std::nullopt; }

CheckResult first_of(std::initializer_list<CheckResult> results) {
  const auto* failed =
      std::ranges::find_if(results, [](const CheckResult& failure) { return failure.has_value(); });
  return failed == results.end() ? std::nullopt : *failed;
}

/// Applies only the rule. It does not check whether a neck would have been visible.
CheckResult rule_sees_a_neck(const Evidence& seen) {
  const double percent = 100 * seen.final_ratio;
  return first_of(
      {require(seen.final_thinning >= kRatioHalfSpan && !std::isnan(percent), Check::thinning, seen.final_thinning,
               kRatioHalfSpan),
       require(!std::isnan(seen.since_rule), Check::ratio, percent, 100 * OnsetRule().ratio),
       require(seen.end != TestEnd::stopped || seen.flanks_stopped, Check::diffuse, percent, 100 * kRestingRatio)});
}

/// Wide facets blur by up to half a spacing. That does not count as a filter.
bool is_filtered(const Evidence& seen) {
  return !(seen.smoothing_mm < std::max(seen.pitch_mm / 2, kReferencePitchMm));
}

CheckResult filter_is_narrow(const Evidence& seen) {
  return first_of({require(!std::isnan(seen.smoothing_mm), Check::few_stages, NAN),
                   only_if(is_filtered(seen),
                           at_most(Check::filter, seen.smoothing_mm, kSmoothMm * flank_scale(seen.thickness_mm)))});
}

CheckResult a_neck_would_be_seen(const Evidence& seen) {
  const bool cracked = seen.end == TestEnd::cracked;
  return first_of(
      {require(seen.lost_after < 0, Check::lost, seen.lost_after),
       only_if(!(seen.growth < kLeastGrowth), filter_is_narrow(seen)),
       only_if(seen.final_ratio < kEvenRatio,
               at_most(Check::coarse, seen.pitch_mm, kCoarseMm * flank_scale(seen.thickness_mm))),
       only_if(!cracked, at_most(Check::groove, seen.groove_percent, OnsetRule().depth_percent)),
       only_if(cracked, first_of({at_least(Check::wrinkle, seen.share_of_peak, kLeastShareOfPeak),
                                  at_most(Check::slow, seen.last_step, kLongStep),
                                  require(!std::isnan(seen.strain_before_crack), Check::no_crack_seen, NAN),
                                  at_most(Check::incomplete, seen.strain_before_crack, kLongStep)}))});
}

CheckResult onset_can_be_placed(const Evidence& seen) {
  // A filter spreads the core's rate to the flanks. The more slowly their share falls, the more this delays the
  // onset.
  const double mm = seen.smoothing_mm / flank_scale(seen.thickness_mm);
  return first_of(
      {at_most(Check::gap, seen.step_at_onset, kLongestStepAtOnset), filter_is_narrow(seen),
       require(!is_filtered(seen) || seen.ratio_fall > kRatioPerMm2 * mm * mm, Check::delay, seen.smoothing_mm),
       at_least(Check::start, seen.growth - std::fmax(seen.since_onset, seen.since_rule), kLeastGrowth / 2)});
}

}  // namespace

std::span<const CheckEntry> check_entries() { return kEntries; }
const CheckEntry& entry_of(Check check) { return kEntries.at(static_cast<std::size_t>(check)); }

Onset refusal_for(const FailedCheck& failure) {
  const CheckEntry& entry = entry_of(failure.check);
  return {.status = entry.status,
          .reason = vtext(entry.words, fmt::make_format_args(failure.measured, failure.limit))};
}

CheckResult check_setup(double thickness_mm, double pitch_mm) {
  return first_of({at_least(Check::thin_sheet, thickness_mm, kThinnestMm),
                   at_most(Check::thick_sheet, thickness_mm, kThickestMm),
                   at_most(Check::spacing, pitch_mm, kCoarsestMm * flank_scale(thickness_mm))});
}

CheckResult check_signal(const Evidence& seen) {
  return first_of({at_most(Check::noise, seen.noise, kMostNoise), filter_is_narrow(seen)});
}

CheckResult check_neck(const Evidence& seen) {
  const CheckResult no_neck = rule_sees_a_neck(seen);
  // The two flanks of a neck can differ widely, and a front of strain that leaves the field shows only one side.
  return first_of({at_least(Check::flanks, seen.flanks_in_view, 2),
                   only_if(no_neck.has_value(), a_neck_would_be_seen(seen)), no_neck});
}

CheckResult check_onset(const Evidence& seen) { return first_of({check_neck(seen), onset_can_be_placed(seen)}); }

CheckResult check_network(const Evidence& seen) {
  const CheckResult no_neck = rule_sees_a_neck(seen);
  const bool by_rule = !no_neck, by_network = seen.since_onset > 0;
  // If the network finds no neck, the last strain becomes the limit. So less disagreement is allowed then.
  const double disagreement = std::abs(seen.since_onset - std::fmax(seen.since_rule, 0));
  return first_of({check_setup(seen.thickness_mm, seen.pitch_mm), at_least(Check::flanks, seen.flanks_in_view, 2),
                   only_if(by_rule, at_least(Check::growth, seen.growth, kLeastGrowth)),
                   only_if(!(seen.growth < kLeastGrowth),
                           first_of({at_least(Check::path, seen.strain_ratio, kLowestStrainRatio),
                                     at_most(Check::noise, seen.noise, kMostNoise)})),
                   only_if(!by_rule || !by_network, a_neck_would_be_seen(seen)),
                   only_if(by_rule, onset_can_be_placed(seen)),
                   // A sheet does not crack at a wrinkle or a false match.
                   only_if((by_rule || by_network) && !seen.at_crack,
                           at_least(Check::wrinkle, seen.share_of_peak, kLeastShareOfPeak)),
                   at_most(Check::agreement, disagreement, by_network ? kMostDisagreement : kLongStep), no_neck,
                   // A moving band is as sharp as a neck, but does not stay.
                   only_if(seen.moving_bands && seen.end != TestEnd::cracked,
                           at_least(Check::bands, seen.since_rule, kLeastStay)),
                   require(by_network, Check::onset, seen.since_onset, 0)});
}

}  // namespace neckline::forming
