#pragma once

// When `network` gives no limit, for stored and live tests alike. No check moves its answer.

#include "forming/methods/neck_verdict.h"
#include "forming/methods/network/rate_frames.h"

namespace neckline::forming {

/// Noise is judged in the frame this far after the onset, in major strain, whose newest span begins there.
inline constexpr double kNoiseGain = 0.02;

/// What the checks look at. Gains and growth are in major strain of the core. The defaults pass them all.
struct Evidence {
  double thickness_mm = 1, pitch_mm = kReferencePitchMm;
  TestEnd end = TestEnd::cracked;
  int flanks_in_view = 2;
  /// Over the whole recording.
  double growth = 1;
  /// Since the onset, with the flanks as the network reads them and as they are measured. 0 for one that finds
  /// none.
  double gain = 0.1, gain_by_rule = 0.1;
  /// By that rule; empty if there is a neck.
  std::string why_no_neck;
  /// As the functions of these names say. Only a finished test needs the first.
  std::string why_neck_may_hide, why_onset_is_unseen;
  /// Minor over major strain.
  double strain_ratio = 0;
  /// Scatter of the rates around the onset, as a share of the core's.
  double noise = 0;
  /// The core's thinning, as a share of the field's greatest.
  double share_of_peak = 1;
  /// Whether the flanks outran the core shortly before the onset.
  bool moving_bands = false;
};

/// `onset` is the network's reading of the clock, or the depth's if that is earlier.
struct Observation {
  const Fields& fields;
  const Neck& neck;
  const FlankHistory& flanks;
  Resolution resolution;
  TestEnd end;
  RuleReading rule;
  double onset;
};
Evidence evidence_from(const Observation& seen, const RateFrames& frames);

/// Whether frames with this noise can show a neck.
bool is_quiet_enough(double noise);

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
