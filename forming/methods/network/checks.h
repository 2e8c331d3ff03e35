#pragma once

// When `network` gives no limit, for stored and live tests alike. No check moves its answer.

#include "forming/methods/network/rate_frames.h"
#include "forming/methods/onset.h"

namespace neckline::forming {

/// What the checks look at. Gains and growth are in major strain of the core. The defaults pass them all.
struct Evidence {
  double thickness_mm = 1, pitch_mm = kReferencePitchMm;
  TestEnd end = TestEnd::cracked;
  int flanks_in_view = 2;
  /// Over the whole recording.
  double growth = 1;
  /// Since the onset, by the network and by the rule on the measured flanks. 0 for one that finds none.
  double gain = 0.1, gain_by_rule = 0.1;
  /// By that rule; empty if there is a neck.
  std::string why_no_neck;
  /// Of a stored test, as the functions of these names say.
  std::string why_neck_may_hide, why_onset_is_unseen;
  /// Minor over major strain.
  double strain_ratio = 0;
  /// Scatter of the newest rates, as a share of the core's.
  double noise = 0;
  /// The core's thinning, as a share of the field's greatest.
  double share_of_peak = 1;
  /// Whether the flanks outran the core shortly before the onset.
  bool moving_bands = false;
};

/// `onset` is the network's reading of the clock. `lead_mm` is that of the rule's onset, as for `why_no_neck`.
struct Observation {
  const Fields& fields;
  const Neck& neck;
  const FlankHistory& flanks;
  double thickness_mm;
  TestEnd end;
  double onset, lead_mm = NAN;
};
Evidence evidence_from(const Observation& seen, const RateFrames& frames);

struct Check {
  const char* name;
  Status verdict;
  /// Empty if it passes.
  std::string (*objection)(const Evidence&);
};

/// In the order in which they are asked.
std::span<const Check> network_checks();

/// The answer of the first check that objects.
std::optional<Onset> first_refusal(const Evidence& evidence);

}  // namespace neckline::forming
