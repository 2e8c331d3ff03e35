#include "forming/methods/network/follower.h"

#include <algorithm>
#include <utility>

#include "engine/base/error.h"
#include "forming/field/filling.h"
#include "forming/field/region.h"
#include "forming/field/specimen_points.h"
#include "forming/methods/neck_verdict.h"
#include "forming/methods/network/network.h"
#include "forming/neck/hiding_holes.h"
#include "forming/specimen/reference.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A field is kept once major strain has grown by this somewhere since the one before.
constexpr double kKeptGrowth = 0.003;
constexpr std::size_t kMostKept = 80;
/// The signal waits until the core has gained this much since the onset, so that noise does not carry over a sheet
/// that only comes close to the rule.
constexpr double kSignalSinceOnset = 0.01;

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

Follower::Follower(const LoadedModel& model, const std::vector<io::Point>& undeformed, double thickness_mm,
                   const std::optional<io::Stage>& first, double time)
    : model_(model),
      thickness_mm_(thickness_mm),
      grid_(undeformed, kFinestPitchMm),
      kept_{std::make_shared<StrainField>(grid_.strains({.position = undeformed}))},
      stamp_(time),
      tracker_(first ? std::make_shared<StrainField>(grid_.strains(*first)) : kept_.front(), time_, grid_.pitch()),
      smoothing_(grid_.pitch()) {
  if (const CheckResult failure = check_setup(thickness_mm, grid_.pitch()))
    throw InputError("`network` cannot follow this test: " + refusal_for(*failure).reason);
  check_reference(grid_, undeformed, first ? grid_.strains(*first) : *kept_.front());
  neck_ = Neck(*this);
  neck_.require_found();
  if (!first) return;
  keep(grid_.strains(*first));
  if (!find_neck() || !judge()) state_.phase = Phase::blind;
}

void Follower::keep(StrainField field) {
  const bool replaces = std::exchange(hidden_, false);
  if (replaces) kept_.pop_back();
  if (!field.disturbed.empty()) {
    carry_on(field.major, kept_.back()->major, field.disturbed);
    carry_on(field.minor, kept_.back()->minor, field.disturbed);
  }
  if (!replaces && kept_.size() > 1) {
    const Image growth = despeckled(kept_.back()->major - kept_.end()[-2]->major, 1);
    if (const int peak = highest_pixel(growth); peak < 0 || growth[peak] < kKeptGrowth) kept_.pop_back();
  }
  // Every second of the older half goes, so that the fields reach far back however they are spaced.
  if (kept_.size() == kMostKept) {
    for (std::ptrdiff_t i = 1; i <= std::ptrdiff_t{kMostKept} / 4; ++i) kept_.erase(kept_.begin() + i);
  }
  kept_.push_back(std::make_shared<StrainField>(std::move(field)));
}

bool Follower::find_neck() {
  Neck neck(*this);
  hidden_ = !neck.found() || !holes_hiding(neck, *this, rule_for(thickness_mm_)).empty();
  if (!hidden_) neck_ = std::move(neck);
  return !hidden_;
}

const LiveState& Follower::push(const io::Stage& stage, double time) {
  state_ = {state_.stage + 1, state_.neck_stage, state_.onset_major, state_.onset_minor};
  if (const double step = time - std::exchange(stamp_, time); step > 0) step_ = step;
  time_ += step_;
  const Field measured = std::make_shared<StrainField>(grid_.strains(without_wall(stage, grid_.reference())));
  const Region false_nodes = tracker_.push(measured, time_);
  bool in_sight = false;
  if (tracker_.state() == SheetState::whole) {
    smoothing_.add(measured);
    StrainField field = *measured;
    field.lose(false_nodes);
    keep(std::move(field));
    in_sight = find_neck() && judge();
  }
  if (tracker_.state() == SheetState::cracked) {
    state_.phase = Phase::cracked;
  } else if (state_.neck_stage >= 0) {
    state_.phase = Phase::necked;
  } else if (!in_sight) {
    state_.phase = Phase::blind;
  }
  return state_;
}

bool Follower::judge() {
  state_.major = neck_.core_path.major.back();
  state_.minor = neck_.core_path.minor.back();
  state_.core_mm = grid_.position_of(neck_.core.centre);
  std::optional<RateFrames> frames(std::in_place, *this, neck_, flank_scale(thickness_mm_));
  const double now = frames->monotone_major().back();
  if (!(now - frames->monotone_major().front() >= kLeastGrowth)) return true;
  nn::Frame frame = frames->frame(now);
  double noise = frames->noise_in(frame);
  const double scale = span_scale_for(noise);
  if (scale > 1) {
    frame = frames.emplace(*this, neck_, flank_scale(thickness_mm_), scale).frame(now);
    noise = frames->noise_in(frame);
  }
  state_.score = mirrored_scores(model_, {&frame, 1}).front();
  if (state_.neck_stage >= 0) return true;

  if (check_signal({.thickness_mm = thickness_mm_,
                    .pitch_mm = grid_.pitch(),
                    .smoothing_mm = smoothing_.millimetres(),
                    .noise = noise}))
    return false;
  const DepthHistory depths(*this, neck_, thickness_mm_);
  const double onset =
      std::fmin(now - scale * (strain_since_onset(state_.score) + model_.calibration.bias), depths.deeper_from());
  if (now - onset < scale * kSignalSinceOnset) return true;
  const FlankHistory flanks(*this, neck_, rule_for(thickness_mm_));
  Evidence evidence =
      evidence_of({*this, neck_, flanks, depths, thickness_mm_, smoothing_.millimetres(), TestEnd::still_running},
                  scale * kRatioHalfSpan, onset);
  evidence.noise = frames->noise_after(onset);
  if (const CheckResult failure = check_network(evidence)) return !entry_of(failure->check).blinds;
  state_.neck_stage = state_.stage;
  // A late signal says little about when the neck began, so the earlier of the two onsets is used.
  const double earliest = std::fmin(onset, now - evidence.since_rule);
  const Limit limit = limit_at(neck_.core_path, stats::index_reaching(frames->monotone_major(), earliest));
  state_.onset_major = limit.major;
  state_.onset_minor = limit.minor;
  return true;
}

Image Follower::probability() const {
  if (std::isnan(state_.score)) return zero_where_measured(kept_.back()->major);
  const RateFrames frames(*this, neck_, flank_scale(thickness_mm_));
  return probability_map(model_, frames.window(), frames.frame(frames.monotone_major().back()),
                         kept_.back()->major);
}

}  // namespace neckline::forming
