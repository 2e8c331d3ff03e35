#pragma once

#include <cstdint>
#include <optional>

#include "forming/field/field_jumps.h"
#include "forming/methods/loaded_model.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/methods/network/sight.h"
#include "forming/specimen/smoothing.h"

namespace neckline::forming {

enum class Phase : std::uint8_t {
  tracking,
  /// The place that thins fastest is out of sight, or the recording is too noisy, smooth or slow to show a neck, so
  /// no signal can come.
  blind,
  /// From the signal until the crack, in sight or not.
  necked,
  /// That place is lost or its strain has jumped, and the sheet around it rests. It is taken back if both end.
  cracked
};

/// What is known after a stage. NaN for what is not.
struct LiveState {
  std::int64_t stage = 0;
  /// The stage at which the neck was first seen, or -1. Once set, it and the onset's strains stay.
  std::int64_t neck_stage = -1;
  double onset_major = NAN, onset_minor = NAN;
  /// The network's, for this stage; NaN while the sheet has strained too little to ask it.
  double score = NAN;
  /// Of the place that thins fastest now, which is given undeformed.
  double major = NAN, minor = NAN;
  std::array<double, 3> core_mm{NAN, NAN, NAN};
  Phase phase = Phase::tracking;
};

/// `network` on a test in progress. It keeps a bounded number of earlier fields, so its memory does not grow.
class Follower final : public Fields {
 public:
  /// `undeformed` is in mm. It is stage 0 too, unless the recording has a `first` stage of its own, which may be
  /// strained. Keeps a reference to `model`. Refuses a sheet or grid that it is not meant for.
  Follower(const LoadedModel& model, const std::vector<io::Point>& undeformed, double thickness_mm,
           const std::optional<io::Stage>& first = {});

  [[nodiscard]] const LiveState& state() const { return state_; }
  const LiveState& push(const io::Stage& stage);
  /// Of a neck, at each node of the grid, for the last stage. NaN beyond the network's window.
  [[nodiscard]] Image probability() const;

  [[nodiscard]] const MaterialGrid& grid() const override { return grid_; }
  /// These count only the fields that are kept.
  [[nodiscard]] int last() const override { return static_cast<int>(kept_.size()) - 1; }
  [[nodiscard]] Field filled(int stage) const override { return kept_.at(stage); }

 private:
  void keep(StrainField field);
  /// Returns whether the core is in sight, and the stage is the newest that is kept.
  bool follow(StrainField field);
  /// The core's latest gain of major strain in a stage.
  [[nodiscard]] double pace() const;
  void sample_smoothing(const StrainField& field);
  /// Returns whether a neck would be seen.
  bool judge();

  const LoadedModel& model_;
  double thickness_mm_;
  MaterialGrid grid_;
  std::vector<Field> kept_;
  std::vector<std::int64_t> kept_stages_{0};
  Sight sight_;
  FieldJumpDetector field_jumps_;
  /// From then on all strains are false.
  bool field_has_jumped_ = false;
  /// The latest stages as they were measured, for the next sample.
  std::deque<Field> latest_;
  SmoothingEstimate smoothing_;
  /// As it was last seen.
  Neck neck_;
  /// From when a hole opens at it, or where the sheet is nearly as thin.
  std::optional<CrackVigil> vigil_;
  bool cracked_ = false;
  LiveState state_;
};

}  // namespace neckline::forming
