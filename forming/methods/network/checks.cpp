#include "forming/methods/network/checks.h"

#include <algorithm>

#include "engine/base/text.h"

namespace neckline::forming {
namespace {

bool either_sees_a_neck(const Evidence& seen) { return seen.gain > 0 || seen.why_no_neck.empty(); }

std::string check_sheet(const Evidence& seen) {
  constexpr double kThinnestMm = 0.4, kThickestMm = 4;
  if (seen.thickness_mm >= kThinnestMm && seen.thickness_mm <= kThickestMm) return {};
  return text("it is meant for sheets of {} to {} mm", kThinnestMm, kThickestMm);
}

std::string check_spacing(const Evidence& seen) {
  // Beyond this, the flanks lie on the core's own neighbours.
  const double coarsest_mm = 0.8 * rule_for(seen.thickness_mm).near_mm;
  if (seen.pitch_mm <= coarsest_mm) return {};
  return text("points {:.2f} mm apart cannot resolve the neck; export them at most {:.1f} mm apart", seen.pitch_mm,
              coarsest_mm);
}

std::string check_flanks(const Evidence& seen) {
  // The two flanks of a neck can differ widely, and a front of strain that leaves the field shows only its quiet
  // side.
  return seen.flanks_in_view == 2 ? "" : kFlanksOutOfView;
}

std::string check_growth(const Evidence& seen) {
  if (seen.growth >= RateFrames::kLeastGrowth || !seen.why_no_neck.empty()) return {};
  return text("major strain grows by only {:.3f} during the recording; {} is needed", seen.growth,
              RateFrames::kLeastGrowth);
}

std::string check_path(const Evidence& seen) {
  // Sheet that is sheared or drawn does not thin, and no simulated test is.
  constexpr double kLowestStrainRatio = -0.8;
  if (seen.strain_ratio > kLowestStrainRatio || seen.growth < RateFrames::kLeastGrowth) return {};
  return text("minor strain is {:.2f} times major strain, which is unlike any test that it was trained on",
              seen.strain_ratio);
}

std::string check_noise(const Evidence& seen) {
  if (is_quiet_enough(seen.noise) || seen.growth < RateFrames::kLeastGrowth) return {};
  return text(
      "the thinning rate scatters by {:.0f} % of the neck's, far more than in any test that it was trained on",
      100 * seen.noise);
}

std::string check_wrinkle(const Evidence& seen) {
  // Slack sheet may wrinkle, which looks like fast thinning.
  constexpr double kLeastShareOfPeak = 0.6;
  if (seen.share_of_peak >= kLeastShareOfPeak || !either_sees_a_neck(seen)) return {};
  return text("the place that thins fastest has only {:.0f} % of the sheet's greatest thinning, as a wrinkle has",
              100 * seen.share_of_peak);
}

std::string check_agreement(const Evidence& seen) {
  // A coarse camera makes the measured flanks late, the more so the slower a neck forms, and early is the safe
  // side.
  constexpr double kMostDisagreement = 0.06, kMostShareEarlier = 0.2;
  const double earlier = seen.gain - seen.gain_by_rule;
  if (std::abs(earlier) <= kMostDisagreement ||
      (earlier > 0 && earlier <= kMostShareEarlier * (seen.growth - seen.gain)))
    return {};
  return text("the network puts the onset {:.2f} of major strain before the end, but the measured flanks {:.2f}",
              seen.gain, seen.gain_by_rule);
}

std::string check_proof(const Evidence& seen) {
  return seen.gain > 0 && seen.why_no_neck.empty() ? "" : seen.why_neck_may_hide;
}

std::string check_sight(const Evidence& seen) { return seen.why_no_neck.empty() ? seen.why_onset_is_unseen : ""; }

std::string check_rule(const Evidence& seen) { return seen.why_no_neck; }

std::string check_onset(const Evidence& seen) {
  return seen.gain > 0 ? "" : "thinning has not drawn into a neck by the last valid stage";
}

std::string check_start(const Evidence& seen) {
  const double before_onset = seen.growth - std::max(seen.gain, seen.gain_by_rule);
  return before_onset >= RateFrames::kLeastGrowth / 2 || !seen.why_no_neck.empty() ? "" : kFromTheStart;
}

std::string check_bands(const Evidence& seen) {
  // A moving band is as sharp as a neck, but does not stay.
  constexpr double kLeastStay = 0.05;
  if (!seen.moving_bands || seen.end == TestEnd::cracked || seen.gain_by_rule >= kLeastStay) return {};
  return "the sheet strains in moving bands, and the test ends before this one is known to stay";
}

constexpr std::array kChecks{
    Check{"sheet", Status::invalid, check_sheet},         Check{"spacing", Status::invalid, check_spacing},
    Check{"flanks", Status::invalid, check_flanks},       Check{"growth", Status::invalid, check_growth},
    Check{"path", Status::invalid, check_path},           Check{"noise", Status::invalid, check_noise},
    Check{"proof", Status::invalid, check_proof},         Check{"sight", Status::invalid, check_sight},
    Check{"wrinkle", Status::invalid, check_wrinkle},     Check{"start", Status::invalid, check_start},
    Check{"agreement", Status::invalid, check_agreement}, Check{"rule", Status::no_neck, check_rule},
    Check{"bands", Status::invalid, check_bands},         Check{"onset", Status::no_neck, check_onset}};

}  // namespace

bool is_quiet_enough(double noise) {
  constexpr double kMostNoise = 0.1;
  return noise < kMostNoise;
}

Evidence evidence_from(const Observation& seen, const RateFrames& frames) {
  const std::vector<double>& clock = seen.flanks.clock();
  const StrainPath& path = seen.neck.core_path;
  return {.thickness_mm = seen.resolution.thickness_mm,
          .pitch_mm = seen.fields.grid().pitch(),
          .end = seen.end,
          .flanks_in_view = seen.flanks.sides_in_view(),
          .growth = clock.back() - clock.front(),
          .gain = std::fmax(clock.back() - seen.onset, 0),
          .gain_by_rule = std::fmax(clock.back() - seen.rule.onset(), 0),
          .why_no_neck = why_no_neck(seen.neck, seen.rule, seen.end),
          .why_onset_is_unseen = why_onset_is_unseen(seen.flanks, seen.resolution, seen.onset),
          .strain_ratio = path.minor.back() / path.major.back(),
          .noise = frames.noise_in(frames.frame(std::fmin(seen.onset + kNoiseGain, clock.back()))),
          .share_of_peak = share_of_peak_thinning(seen.fields, seen.neck),
          .moving_bands = seen.flanks.outran_core(seen.onset - kLatestGain, seen.onset)};
}

std::span<const Check> network_checks() { return kChecks; }

std::optional<Onset> first_refusal(const Evidence& evidence) {
  for (const Check& check : kChecks) {
    if (std::string reason = check.objection(evidence); !reason.empty())
      return Onset{.status = check.verdict, .reason = std::move(reason)};
  }
  return std::nullopt;
}

}  // namespace neckline::forming
