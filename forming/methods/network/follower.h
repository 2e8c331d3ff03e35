#pragma once

#include <cstdint>

#include "forming/methods/loaded_model.h"
#include "forming/methods/network/rate_frames.h"

namespace neckline::forming {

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
};

/// `network` on a test in progress. It keeps a bounded number of earlier fields, so its memory does not grow.
class Follower final : public Fields {
 public:
  /// `undeformed` is stage 0, in mm. Keeps a reference to `model`. Refuses a sheet or grid that it is not meant
  /// for.
  Follower(const LoadedModel& model, std::vector<io::Point> undeformed, double thickness_mm);

  /// For a recording whose stage 0 is strained already: that stage, before any other.
  const LiveState& begin_with(const io::Stage& stage);
  const LiveState& push(const io::Stage& stage);
  /// Of a neck, at each node of the grid, for the last stage. NaN beyond the network's window.
  [[nodiscard]] Image probability() const;

  [[nodiscard]] const MaterialGrid& grid() const override { return grid_; }
  /// These count only the fields that are kept.
  [[nodiscard]] int last() const override { return static_cast<int>(kept_.size()) - 1; }
  [[nodiscard]] Field filled(int stage) const override { return kept_.at(stage); }

 private:
  void keep(StrainField field);
  void judge();

  const LoadedModel& model_;
  double thickness_mm_;
  MaterialGrid grid_;
  std::vector<Field> kept_;
  Neck neck_;
  LiveState state_;
};

}  // namespace neckline::forming
