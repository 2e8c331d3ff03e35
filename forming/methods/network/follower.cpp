#include "forming/methods/network/follower.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/region.h"
#include "forming/methods/network/network.h"
#include "forming/neck/flanks.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A field is kept once major strain has grown by this somewhere since the one before.
constexpr double kKeptGrowth = 0.003;
constexpr std::size_t kMostKept = 80;
/// Flank ratios above which no signal is given: just now, and over all that the network looks back on. A moving
/// band is as sharp as a neck, but only for a moment.
constexpr double kMostSignalRatio = 0.3, kMostLastingRatio = 0.5;
/// Of the greatest thinning. Slack sheet with less may wrinkle, which looks like fast thinning.
constexpr double kLeastShareOfPeak = 0.7;
/// Flanks that can be trusted must meet the onset's rule, and the network need then only be this near to the onset.
/// The ratio is a little below the rule's, so that noise does not carry over a sheet that only comes close to it.
constexpr double kOnsetRatio = 0.092, kNearOnset = 0.01;
/// Sheet beside a neck rests. Beside a wrinkle it thickens.
constexpr double kLeastSignalRatio = -0.15;

/// Gives a node that has lost a point the growth of its neighbours, since nothing later is known yet.
void carry_on(Image& now, const Image& before, const Region& disturbed) {
  Image growth = now - before;
  for (const int node : disturbed) growth[node] = NAN;
  for (int ring = 0; ring < 2; ++ring) fill_from_neighbours(growth, 2);
  for (const int node : disturbed) {
    if (const float carried = before[node] + growth[node]; !std::isnan(carried)) now[node] = carried;
  }
}

/// A ratio over the last span lags, so part of its fall since the span before is carried on to the present.
double present_ratio(const FlankHistory& flanks, double now) {
  constexpr double kSpan = 0.015, kBothSpans = 0.04, kCarriedShare = 0.25, kMostFall = 0.25;
  const double ratio = flanks.ratio(now - kSpan, now), fall = flanks.ratio(now - kBothSpans, now - kSpan) - ratio;
  return ratio - kCarriedShare * std::min(std::fmax(fall, 0), kMostFall);
}

}  // namespace

Follower::Follower(const LoadedModel& model, std::vector<io::Point> undeformed, double thickness_mm)
    : model_(model), thickness_mm_(thickness_mm), grid_(undeformed, kFinestPitchMm) {
  if (const std::string why = beyond_network(thickness_mm, grid_.pitch()); !why.empty())
    throw InputError("`network` cannot follow this test: " + why);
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

bool Follower::bears_out_a_neck(const std::vector<double>& clock) const {
  const Image thinning = despeckled(kept_.back()->thinning());
  const int peak = highest_pixel(thinning);
  if (peak < 0 || !(neck_.core_path.thinning(last()) >= kLeastShareOfPeak * thinning[peak])) return false;

  // A front of strain that leaves the field shows only its quiet side.
  const double pitch_mm = grid_.pitch(), near_mm = nearest_flank_mm(thickness_mm_, pitch_mm);
  for (const double side : {-1, 1}) {
    const auto measured = [&](double along_mm) {
      return !std::isnan(
          sample(neck_.final_increment, neck_.core.beside(along_mm / pitch_mm, side * near_mm / pitch_mm)));
    };
    if (std::ranges::none_of(std::array{-2, 0, 2}, measured)) return false;
  }
  const Image lately = thinning_at(last()) - thinning_at(stats::index_reaching(clock, clock.back() - kLatestGain));
  return final_flank_ratio(neck_, thickness_mm_, pitch_mm) < kMostSignalRatio &&
         flank_ratio(lately, neck_.core, pitch_mm, near_mm, 1.5 * near_mm) < kMostLastingRatio;
}

void Follower::judge() {
  state_.major = neck_.core_path.major.back();
  state_.minor = neck_.core_path.minor.back();
  state_.core_mm = grid_.position_of(neck_.core.centre);
  const RateFrames frames(*this, neck_, thickness_mm_, model_.recipe);
  const std::vector<double>& clock = frames.clock();
  if (!(clock.back() - clock.front() >= RateFrames::kLeastGrowth)) return;
  const nn::Frame frame = frames.frame(clock.back());
  state_.score = mirrored_scores(model_, {&frame, 1}).front();
  const double gain = std::lerp(kEarliestGain, kLatestGain, state_.score) + model_.recipe.bias;
  if (state_.neck_stage >= 0 || gain < -kNearOnset || !bears_out_a_neck(clock)) return;
  const FlankHistory flanks(*this, neck_, thickness_mm_);
  const double ratio = present_ratio(flanks, clock.back());
  if (gain < -kNearOnset * flanks.trust() || !(ratio > kLeastSignalRatio) ||
      !(ratio < std::lerp(kMostSignalRatio, kOnsetRatio, flanks.trust())))
    return;
  state_.neck_stage = state_.stage;
  const Limit onset = limit_at(neck_.core_path, stats::index_reaching(clock, clock.back() - gain));
  state_.onset_major = onset.major;
  state_.onset_minor = onset.minor;
}

Image Follower::probability() const {
  if (std::isnan(state_.score)) return kept_.back()->major - kept_.back()->major;
  const RateFrames frames(*this, neck_, thickness_mm_, model_.recipe);
  return probability_map(model_, frames.window(), frames.frame(frames.clock().back()), kept_.back()->major);
}

}  // namespace neckline::forming
