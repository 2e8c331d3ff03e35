#pragma once

#include <cstdint>
#include <optional>

#include "forming/field/tracker.h"
#include "forming/methods/loaded_model.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/specimen/smoothing.h"

namespace neckline::forming {

enum class Phase : std::uint8_t {
  tracking,
  /// The place that thins fastest is out of sight, or the recording is too noisy, smooth or slow to show a neck, so
  /// no signal can come.
  blind,
  /// The state from the signal until the crack, whether the neck is visible or not.
  necked,
  /// That place is lost or its strain has jumped, and the sheet around it has stopped straining. It is taken back
  /// if the sheet strains again.
  cracked
};

/// What is known after a stage. Unknown values are NaN.
struct LiveState {
  std::int64_t stage = 0;
  /// The stage at which the neck was first seen, or -1. Once set, it and the onset's strains do not change.
  std::int64_t neck_stage = -1;
  double onset_major = NAN, onset_minor = NAN;
  /// The network's score for this stage. NaN while the sheet has strained too little for a frame.
  double score = NAN;
  /// The strains and the undeformed position of the place that thins fastest now.
  double major = NAN, minor = NAN;
  std::array<double, 3> core_mm{NAN, NAN, NAN};
  Phase phase = Phase::tracking;
};

/// `network` on a test in progress. It keeps a bounded number of earlier fields, so its memory does not grow.
class Follower final : public Fields {
 public:
  /// `undeformed` is in mm. It is also stage 0, unless a separate `first` stage is given, which may be strained.
  /// Keeps a reference to `model`. Refuses a sheet or grid that the method is not meant for.
  Follower(const LoadedModel& model, const std::vector<io::Point>& undeformed, double thickness_mm,
           const std::optional<io::Stage>& first = {}, double time = 0);

  [[nodiscard]] const LiveState& state() const { return state_; }
  /// If `time` is unknown, or no later than the one before, the step is taken to be as long as the last one.
  const LiveState& push(const io::Stage& stage, double time = NAN);
  /// The probability of a neck at each node of the grid, for the last stage. NaN beyond the network's window.
  [[nodiscard]] Image probability() const;

  [[nodiscard]] const MaterialGrid& grid() const override { return grid_; }
  /// These count only the fields that are kept.
  [[nodiscard]] int last() const override { return static_cast<int>(kept_.size()) - 1; }
  [[nodiscard]] Field filled(int stage) const override { return kept_.at(stage); }

 private:
  void keep(StrainField field);
  /// Finds the core in the newest field, and returns whether no hole hides it.
  bool find_neck();
  /// Returns whether a neck would be seen.
  bool judge();

  const LoadedModel& model_;
  double thickness_mm_;
  MaterialGrid grid_;
  std::vector<Field> kept_;
  /// Whether a hole hides the neck in the newest field, which the next one then replaces.
  bool hidden_ = false;
  /// The last time stamp, the last step between two stamps that rose, and the sum of all steps.
  double stamp_, step_ = 1, time_ = 0;
  Tracker tracker_;
  SmoothingEstimate smoothing_;
  /// The neck as it was last seen.
  Neck neck_;
  LiveState state_;
};

}  // namespace neckline::forming
