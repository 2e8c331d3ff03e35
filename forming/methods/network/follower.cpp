#include "forming/methods/network/follower.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/region.h"
#include "forming/methods/network/checks.h"
#include "forming/methods/network/network.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A field is kept once major strain has grown by this somewhere since the one before.
constexpr double kKeptGrowth = 0.003;
constexpr std::size_t kMostKept = 80;
/// The signal waits until the core has gained this much since the onset, so that noise does not carry over a sheet
/// that only comes close to the rule.
constexpr double kSignalGain = 0.005;

/// Gives a node that has lost a point the growth of its neighbours, since nothing later is known yet.
void carry_on(Image& now, const Image& before, const Region& disturbed) {
  Image growth = now - before;
  for (const int node : disturbed) growth[node] = NAN;
  for (int ring = 0; ring < 2; ++ring) fill_from_neighbours(growth, 2);
  for (const int node : disturbed) {
    if (const float carried = before[node] + growth[node]; !std::isnan(carried)) now[node] = carried;
  }
}

}  // namespace

Follower::Follower(const LoadedModel& model, std::vector<io::Point> undeformed, double thickness_mm)
    : model_(model), thickness_mm_(thickness_mm), grid_(undeformed, kFinestPitchMm) {
  if (const auto refusal = first_refusal({.thickness_mm = thickness_mm, .pitch_mm = grid_.pitch()}))
    throw InputError("`network` cannot follow this test: " + refusal->reason);
  kept_.push_back(std::make_shared<StrainField>(grid_.strains({.position = std::move(undeformed)})));
}

void Follower::keep(StrainField field) {
  if (!field.disturbed.empty()) {
    carry_on(field.major, kept_.back()->major, field.disturbed);
    carry_on(field.minor, kept_.back()->minor, field.disturbed);
  }
  if (kept_.size() > 1) {
    const Image growth = despeckled(kept_.back()->major - kept_.end()[-2]->major, 1);
    if (const int peak = highest_pixel(growth); peak < 0 || growth[peak] < kKeptGrowth) kept_.pop_back();
  }
  // Every second of the older half goes, so that the fields reach far back however they are spaced.
  if (kept_.size() == kMostKept) {
    for (std::ptrdiff_t i = 1; i <= std::ptrdiff_t{kMostKept} / 4; ++i) kept_.erase(kept_.begin() + i);
  }
  kept_.push_back(std::make_shared<StrainField>(std::move(field)));
}

const LiveState& Follower::push(const io::Stage& stage) {
  StrainField field = grid_.strains(stage);
  // A stage in which the correlation fails tells nothing, and must not spoil those that are kept.
  const bool seen = 4 * field.valid_points >= kept_.front()->valid_points;
  state_ = {state_.stage + 1, state_.neck_stage, state_.onset_major, state_.onset_minor};
  if (seen) keep(std::move(field));
  neck_ = seen ? Neck(*this) : Neck();
  if (neck_.found()) judge();
  return state_;
}

const LiveState& Follower::begin_with(const io::Stage& stage) {
  state_.stage = -1;
  return push(stage);
}

void Follower::judge() {
  state_.major = neck_.core_path.major.back();
  state_.minor = neck_.core_path.minor.back();
  state_.core_mm = grid_.position_of(neck_.core.centre);
  const RateFrames frames(*this, neck_, flank_scale(thickness_mm_));
  const std::vector<double>& clock = frames.clock();
  if (!(clock.back() - clock.front() >= RateFrames::kLeastGrowth)) return;
  const nn::Frame frame = frames.frame(clock.back());
  state_.score = mirrored_scores(model_, {&frame, 1}).front();
  const double gain = gain_of_level(state_.score) + model_.calibration.bias;
  if (state_.neck_stage >= 0 || gain < kSignalGain) return;
  const FlankHistory flanks(*this, neck_, rule_for(thickness_mm_));
  if (first_refusal(evidence_from({.fields = *this,
                                   .neck = neck_,
                                   .flanks = flanks,
                                   .thickness_mm = thickness_mm_,
                                   .end = TestEnd::still_running,
                                   .onset = clock.back() - gain},
                                  frames)))
    return;
  state_.neck_stage = state_.stage;
  const Limit onset = limit_at(neck_.core_path, stats::index_reaching(clock, clock.back() - gain));
  state_.onset_major = onset.major;
  state_.onset_minor = onset.minor;
}

Image Follower::probability() const {
  if (std::isnan(state_.score)) return zero_where_measured(kept_.back()->major);
  const RateFrames frames(*this, neck_, flank_scale(thickness_mm_));
  return probability_map(model_, frames.window(), frames.frame(frames.clock().back()), kept_.back()->major);
}

}  // namespace neckline::forming
