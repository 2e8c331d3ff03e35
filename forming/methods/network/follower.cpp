#include "forming/methods/network/follower.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/filling.h"
#include "forming/field/region.h"
#include "forming/methods/network/checks.h"
#include "forming/methods/network/network.h"
#include "forming/specimen/reference.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A field is kept once major strain has grown by this somewhere since the one before.
constexpr double kKeptGrowth = 0.003;
constexpr std::size_t kMostKept = 80;
/// The signal waits until the core has gained this much since the onset, so that noise does not carry over a sheet
/// that only comes close to the rule.
constexpr double kSignalGain = 0.01;

/// Once the sheet around a hidden core has gained this much, the core is sought again in what can be seen.
constexpr double kLongestBlindGain = 0.02;
constexpr double kThinShareOfCore = 0.6;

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
                   const std::optional<io::Stage>& first)
    : model_(model),
      thickness_mm_(thickness_mm),
      grid_(undeformed, kFinestPitchMm),
      kept_{std::make_shared<StrainField>(grid_.strains({.position = undeformed}))},
      sight_(*kept_.front(), grid_.pitch()),
      smoothing_(grid_.pitch()) {
  if (const auto refusal = first_refusal({.thickness_mm = thickness_mm, .pitch_mm = grid_.pitch()}))
    throw InputError("`network` cannot follow this test: " + refusal->reason);
  check_reference(grid_, undeformed, first ? grid_.strains(*first) : *kept_.front());
  neck_ = Neck(*this);
  neck_.require_found();
  if (!first) return;
  state_.stage = -1;
  push(*first);
}

void Follower::keep(StrainField field) {
  if (!field.disturbed.empty()) {
    carry_on(field.major, kept_.back()->major, field.disturbed);
    carry_on(field.minor, kept_.back()->minor, field.disturbed);
  }
  const auto forget = [&](std::ptrdiff_t index) {
    kept_.erase(kept_.begin() + index);
    kept_stages_.erase(kept_stages_.begin() + index);
  };
  if (kept_.size() > 1) {
    const Image growth = despeckled(kept_.back()->major - kept_.end()[-2]->major, 1);
    if (const int peak = highest_pixel(growth); peak < 0 || growth[peak] < kKeptGrowth) forget(last());
  }
  // Every second of the older half goes, so that the fields reach far back however they are spaced.
  if (kept_.size() == kMostKept) {
    for (std::ptrdiff_t i = 1; i <= std::ptrdiff_t{kMostKept} / 4; ++i) forget(i);
  }
  kept_.push_back(std::make_shared<StrainField>(std::move(field)));
  kept_stages_.push_back(state_.stage);
}

double Follower::pace() const {
  constexpr double kAboveNoise = 0.01;
  const std::vector<double>& major = neck_.core_path.major;
  // The first step may span most of the test.
  int from = static_cast<int>(major.size()) - 2;
  if (from < 1 || major.size() != kept_.size()) return NAN;
  while (from > 1 && major.back() - major[from] < kAboveNoise) --from;
  return (major.back() - major[from]) / static_cast<double>(kept_stages_.back() - kept_stages_[from]);
}

bool Follower::follow(StrainField field) {
  // A stage in which the correlation fails tells little, and must not spoil those that are kept.
  const bool seen = 4 * field.valid_points >= kept_.front()->valid_points;
  sight_.screen(field);
  const bool hidden = !seen || sight_.hides(neck_.core);
  // A sheet may have several necks, and crack at one that is not the core.
  const double thin = kThinShareOfCore * (neck_.core_path.major.back() + neck_.core_path.minor.back());
  if (!vigil_ && (hidden || sight_.opens_where_thin(kept_.back()->thinning(), thin)))
    vigil_.emplace(kept_.back()->major, pace());
  if (vigil_) {
    vigil_->observe(sight_.clear_of_holes(field.major), neck_, grid_.pitch());
    // After the signal a crack is due, so less proof will do.
    cracked_ = (cracked_ && hidden) || vigil_->rests() >= (cracked_ || state_.neck_stage >= 0 ? 1 : 2);
    if (cracked_ || !seen || (hidden && vigil_->strained_on() < kLongestBlindGain)) return false;
    if (vigil_->has_seen_it_strain()) vigil_.reset();
  }
  keep(std::move(field));
  Neck neck(*this);
  if (!neck.found()) return false;
  neck_ = std::move(neck);
  return !sight_.hides(neck_.core);
}

const LiveState& Follower::push(const io::Stage& stage) {
  StrainField field = grid_.strains(stage);
  state_ = {state_.stage + 1, state_.neck_stage, state_.onset_major, state_.onset_minor};
  sample_smoothing(field);
  field_has_jumped_ = field_has_jumped_ || field_jumps_.jumps(field, 1);
  const bool in_sight = follow(std::move(field)) && judge();
  if (cracked_) {
    state_.phase = Phase::cracked;
  } else if (state_.neck_stage >= 0) {
    state_.phase = Phase::necked;
  } else if (!in_sight) {
    state_.phase = Phase::blind;
  }
  return state_;
}

void Follower::sample_smoothing(const StrainField& field) {
  constexpr int kStagesBetweenSamples = 3;
  latest_.push_back(std::make_shared<StrainField>(field));
  if (latest_.size() > SmoothingEstimate::kStagesPerSample) latest_.pop_front();
  if (state_.stage > SmoothingEstimate::kStagesPerSample && state_.stage % kStagesBetweenSamples == 0)
    smoothing_.add_sample(latest_);
}

bool Follower::judge() {
  state_.major = neck_.core_path.major.back();
  state_.minor = neck_.core_path.minor.back();
  state_.core_mm = grid_.position_of(neck_.core.centre);
  const RateFrames usual(*this, neck_, flank_scale(thickness_mm_));
  const std::vector<double>& clock = usual.clock();
  if (!(clock.back() - clock.front() >= RateFrames::kLeastGrowth)) return true;
  nn::Frame frame = usual.frame(clock.back());
  const double scale = span_scale_for(usual.noise_in(frame));
  const RateFrames frames(*this, neck_, flank_scale(thickness_mm_), scale);
  if (scale > 1) frame = frames.frame(clock.back());
  state_.score = mirrored_scores(model_, {&frame, 1}).front();
  const Resolution resolution{thickness_mm_, grid_.pitch(), smoothing_.millimetres()};
  if (field_has_jumped_ || resolution.scaled_smoothing_mm() > kMostSmoothingMm ||
      (scale > 1 && !is_quiet_enough(frames.noise_in(frame))))
    return false;
  if (state_.neck_stage >= 0) return true;

  const double deep_from = DepthHistory(*this, neck_, thickness_mm_).deeper_from();
  const double gain =
      std::fmax(scale * (gain_of_level(state_.score) + model_.calibration.bias), clock.back() - deep_from);
  if (gain < scale * kSignalGain) return true;
  const FlankHistory flanks(*this, neck_, rule_for(thickness_mm_));
  const Evidence evidence = evidence_from({.fields = *this,
                                           .neck = neck_,
                                           .flanks = flanks,
                                           .resolution = resolution,
                                           .end = TestEnd::still_running,
                                           .rule = {flanks.crossing(scale * kRatioHalfSpan), deep_from},
                                           .onset = clock.back() - gain},
                                          frames);
  if (first_refusal(evidence)) return evidence.flanks_in_view == 2 && evidence.why_onset_is_unseen.empty();
  state_.neck_stage = state_.stage;
  const Limit onset = limit_at(neck_.core_path, stats::index_reaching(clock, clock.back() - gain));
  state_.onset_major = onset.major;
  state_.onset_minor = onset.minor;
  return true;
}

Image Follower::probability() const {
  if (std::isnan(state_.score)) return zero_where_measured(kept_.back()->major);
  const RateFrames frames(*this, neck_, flank_scale(thickness_mm_));
  return probability_map(model_, frames.window(), frames.frame(frames.clock().back()), kept_.back()->major);
}

}  // namespace neckline::forming
