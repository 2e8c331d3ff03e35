#pragma once

// Decides when a method gives no limit, for stored and live tests alike. A check compares one number with its
// limit, and never changes an answer. A number that was not measured is NaN, and does not pass.

#include "forming/methods/onset.h"

namespace neckline::forming {

/// What the checks look at. Strains are the core's major strain, unless said otherwise.
struct Evidence {
  TestEnd end = TestEnd::still_running;
  double thickness_mm = NAN, pitch_mm = NAN, smoothing_mm = NAN;
  int flanks_in_view = 0;
  /// The growth of strain over the whole recording, and minor over major strain at its end.
  double growth = NAN, strain_ratio = NAN;
  /// The core's thinning in the last stages, and its whole thinning as a share of the field's greatest.
  double final_thinning = NAN, share_of_peak = NAN;
  /// Whether the sheet cracks at the core.
  bool at_crack = false;
  /// The flanks' share of the core's rate at the end, and whether they have stopped thinning.
  double final_ratio = NAN;
  bool flanks_stopped = false;
  /// The strain since the rule's onset (NaN if the rule is not met), and since the method's onset (0 without one).
  double since_rule = NAN, since_onset = NAN;
  /// The depth at the end, if it reaches the rule's depth; else 0.
  double groove_percent = NAN;
  /// The longest step between two stages that show the neck: around the onset, and at the end.
  double step_at_onset = NAN, last_step = NAN;
  /// How far the flanks' share falls in the `kLongStep` before the onset.
  double ratio_fall = NAN;
  /// Whether the flanks thinned faster than the core shortly before the onset.
  bool moving_bands = false;
  /// The scatter of the thinning rates around the onset, as a share of the core's rate.
  double noise = NAN;
  /// The stage after which the neck is no longer measured, or -1.
  int lost_after = -1;
  /// The strain from the last valid stage to the crack.
  double strain_before_crack = NAN;
};

// clang-format off
enum class Check : std::uint8_t {
  thin_sheet, thick_sheet, spacing, flanks, growth, path, noise,
  lost, few_stages, filter, coarse, groove, slow, no_crack_seen, incomplete,
  gap, delay, wrinkle, start, agreement,
  thinning, ratio, diffuse, bands, onset
};
// clang-format on

/// A check that did not pass.
struct FailedCheck {
  Check check;
  double measured, limit;
};
using CheckResult = std::optional<FailedCheck>;

struct CheckEntry {
  const char* name;
  Status status;
  /// Whether a test in progress is then `blind`.
  bool blinds;
  /// {0} is the measured value, and {1} the limit.
  const char* words;
};
/// In the order of `Check`.
std::span<const CheckEntry> check_entries();
const CheckEntry& entry_of(Check check);
/// The method's answer, with the failure in words.
Onset refusal_for(const FailedCheck& failure);

/// Whether `network` is meant for this sheet and grid.
CheckResult check_setup(double thickness_mm, double pitch_mm);
/// Whether the noise and the filter allow the start of a neck to be seen. It needs no onset.
CheckResult check_signal(const Evidence& seen);
/// Whether the rule sees a neck. "No neck" needs proof that one would have been seen.
CheckResult check_neck(const Evidence& seen);
/// The same, and whether the onset can be placed.
CheckResult check_onset(const Evidence& seen);
/// All the checks of `network`.
CheckResult check_network(const Evidence& seen);

}  // namespace neckline::forming
