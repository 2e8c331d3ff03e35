#include "forming/field/tracker.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "forming/field/region.h"
#include "forming/field/thresholds.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The growth at those `nodes` that have a value in both images.
std::vector<float> growth_at(const Region& nodes, const Image& before, const Image& after) {
  std::vector<float> growth;
  for (const int node : nodes) {
    if (const float step = after[node] - before[node]; !std::isnan(step)) growth.push_back(step);
  }
  return growth;
}

/// Enough of the image's nodes for a median.
Region some_nodes_of(const Image& image) {
  constexpr int kSamples = 500;
  Region nodes;
  for (int node = 0; node < image.size(); node += 1 + image.size() / kSamples) nodes.push_back(node);
  return nodes;
}

float peak_of(const Image& image) { return stats::extremes_of(image.values)[1]; }

/// No two images of a real sheet give the same strains, since each has its own noise.
bool repeats(const StrainField& field, const StrainField& earlier) {
  constexpr float kRounding = 1e-5F;
  return std::ranges::equal(field.major.values, earlier.major.values, [](float a, float b) {
    return std::abs(a - b) < kRounding || (std::isnan(a) && std::isnan(b));
  });
}

}  // namespace

void RecentRate::add(double step, double duration) {
  if (std::isnan(step)) return;
  rates_ = {rates_[1], step / duration};
  ++steps_;
}

double RecentRate::value() const { return steps_ + 1 < kFirstJudgedStep ? HUGE_VAL : std::ranges::max(rates_); }

bool RecentRate::jumps(double step, double duration) const {
  return step >= std::max(kCrackJump, kSuddenFactor * value() * duration);
}

Tracker::Tracker(Fields::Field first, double time, double pitch_mm)
    : pitch_mm_(pitch_mm),
      before_{std::move(first), time},
      holes_(*before_.field, pitch_mm),
      mismatches_(pitch_mm),
      latest_{before_.field->thinning(), time},
      newer_(latest_),
      older_(latest_) {}

Region Tracker::push(const Fields::Field& field, double time) {
  const Moment now{field, time};
  const bool seen = 2 * field->valid_points >= before_.field->valid_points;
  ++stage_;
  std::erase_if(cracks_, [&](PossibleCrack& crack) { return !follow(crack, now); });
  if (state() == SheetState::cracked) return {};
  if (!seen) {
    if (std::ranges::all_of(cracks_, [](const PossibleCrack& crack) { return !crack.ending.site.empty(); }))
      suspect({.stage_before = last_seen_}, NAN, "most points vanish", now);
    return {};
  }
  if (under_way() && repeats(*field, *before_.field)) {
    repeats_.push_back(stage_);
    repeated_until_ = time;
    return {};
  }
  if (!repeats_.empty()) judge_repeats(now);

  const double duration = time - before_.time;
  const Step step{*before_.field, *field, duration, peak_rate_.value() * duration};
  mismatches_.release(step);
  Image major = field->major - step.before.major;
  for (const int node : mismatches_.recent_nodes()) major[node] = NAN;
  major = inner_medians(major);
  find_possible_cracks(step, major, now);
  follow_whole_field(step);
  const bool slipped = mismatches_.find_new(
      step, [&](int node, double size) { return size < kCrackJump && thinned_fastest({node}); });

  Region false_nodes = mismatches_.nodes();
  // A false value must not hide the next jump.
  for (const int node : slipped ? false_nodes : Region()) major[node] = NAN;
  peak_rate_.add(peak_of(major), duration);
  note_thinning(now, false_nodes);
  before_ = now;
  last_seen_ = stage_;
  repeats_.clear();
  return false_nodes;
}

SheetState Tracker::state() const {
  if (std::ranges::any_of(cracks_, &PossibleCrack::proved)) return SheetState::cracked;
  if (displaced_) return SheetState::displaced;
  return last_seen_ < stage_ ? SheetState::unseen : SheetState::whole;
}

Ending Tracker::ending(bool known_whole) const {
  std::optional<Ending> crack;
  Region site;
  for (const PossibleCrack& possible : cracks_) {
    if (known_whole || (possible.contrary_stages > 0 && !possible.proved)) continue;
    if (!crack || possible.ending.last_valid_stage < crack->last_valid_stage) crack = possible.ending;
    site.insert(site.end(), possible.ending.site.begin(), possible.ending.site.end());
  }
  if (crack && !(displaced_ && displaced_->last_valid_stage < crack->last_valid_stage)) {
    crack->site = with_surroundings(latest_.image, std::move(site), 0);
    return *crack;
  }
  const bool lost = !known_whole && repeats_.empty() && last_seen_ < stage_;
  return displaced_.value_or(Ending{.last_valid_stage = lost || !repeats_.empty() ? last_seen_ : stage_,
                                    .sign = lost ? "most points are lost" : "",
                                    .blind = lost,
                                    .false_places = mismatches_.places_found()});
}

void Tracker::judge_repeats(const Moment& now) {
  // After frozen stages the strain catches up on all that time. After a pause it only takes its next step.
  const double step = peak_of(inner_medians(now.field->major - before_.field->major));
  if (step < peak_rate_.value() * (now.time - std::midpoint(before_.time, repeated_until_))) {
    before_.time = repeated_until_;
  } else {
    frozen_stages_.insert(frozen_stages_.end(), repeats_.begin(), repeats_.end());
  }
}

bool Tracker::looks_whole(PossibleCrack& crack, const Moment& now) {
  const Region& site = crack.ending.site;
  if (site.empty()) return 2 * now.field->valid_points >= crack.before.field->valid_points;
  const auto measured = std::ranges::count_if(site, [&](int node) { return !std::isnan(now.field->major[node]); });
  if (2 * measured <= std::ssize(site)) return false;
  const std::vector<float> growth = growth_at(site, crack.before.field->major, now.field->major);
  const double opening = std::reduce(growth.begin(), growth.end()) / static_cast<double>(growth.size());
  if (!std::isnan(crack.opening)) return opening < crack.opening / 2;
  // Points were only hidden if they return with a strain that the sheet could have reached in that time.
  if (!(opening >= std::max(kCrackJump, kSuddenFactor * crack.recent_rate * (now.time - crack.before.time))))
    return true;
  crack.opening = opening;
  return false;
}

bool Tracker::follow(PossibleCrack& crack, const Moment& now) {
  const auto strain_since = [&](const Moment& then) {
    return stats::median(growth_at(crack.around, then.field->major, now.field->major));
  };
  // The first stage of the crack may be the false one.
  const double around = std::min(strain_since(crack.first), strain_since(crack.before)),
               expected = crack.steady_rate * (now.time - crack.first.time);
  if (looks_whole(crack, now) || around > kLoadedStrain) {
    crack.resting_stages = 0;
    return ++crack.contrary_stages < 2;
  }
  if (std::isnan(around)) return true;
  crack.contrary_stages = 0;
  crack.resting_stages = around < expected / 10 ? crack.resting_stages + 1 : 0;
  crack.proved = crack.proved || (crack.resting_stages >= 2 && expected > 2 * kLoadedStrain);
  return true;
}

void Tracker::suspect(Hole site, double opening, const char* sign, const Moment& now) {
  const Image& major = now.field->major;
  Region around = site.nodes.empty()
                      ? some_nodes_of(major)
                      : with_surroundings(major, site.nodes, static_cast<int>(kAroundMm / pitch_mm_));
  // What the sheet did in frozen stages is not known.
  const bool hidden = !repeats_.empty() && site.stage_before == last_seen_;
  cracks_.push_back(
      {.ending = {.last_valid_stage = site.stage_before,
                  .cracked = !hidden,
                  .sign = hidden ? "they are frozen until the crack" : sign,
                  .blind = hidden,
                  .false_places = mismatches_.places_found(),
                  .cracks_later = hidden,
                  .site = std::move(site.nodes),
                  .resting_from = stage_},
       .around = std::move(around),
       .before = before_,
       .first = now,
       .recent_rate = peak_rate_.value(),
       .steady_rate = peak_of(inner_medians(latest_.image - older_.image)) / (latest_.time - older_.time),
       .opening = opening});
}

void Tracker::find_possible_cracks(const Step& step, const Image& major, const Moment& now) {
  if (const int peak = highest_pixel(major); peak >= 0 && peak_rate_.jumps(major[peak], step.duration) &&
                                             major[peak] >= kSuddenFactor * stats::median(major.values)) {
    // Points that slip squeeze the sheet beside them as much as they stretch it.
    const Image thinning = mismatches_.thinning_in(step);
    const bool slipped = std::ranges::any_of(disc(thinning, major.spot(peak), kAroundMm / pitch_mm_),
                                             [&](int node) { return thinning[node] < -major[peak] / 2; });
    Region site = part_overlapping(parts_above(major, major[peak] / 2), {peak});
    const double opening = mean_over(major, site);
    if (!slipped && thinned_fastest(site))
      suspect({std::move(site), last_seen_}, opening, "strain jumps at one place", now);
  }
  for (Hole& hole : holes_.grow(step.after, stage_)) {
    // The first step may span most of the test.
    if (hole.stage_before > 0 && thinned_fastest(hole.nodes))
      suspect(std::move(hole), NAN, "points vanish where the sheet thins fastest", now);
  }
}

bool Tracker::thinned_fastest(const Region& site) const {
  const auto share_of_peak = [&](const Image& image) {
    const Image robust = despeckled(image);
    return highest_over(robust, with_surroundings(robust, site, 1)) / peak_of(robust);
  };
  // A wrinkle may thin faster than the neck for a moment, but not over the whole test.
  return share_of_peak(latest_.image - older_.image) >= kFastShare ||
         share_of_peak(latest_.image) >= kThinnestShare;
}

void Tracker::follow_whole_field(const Step& step) {
  const Region nodes = some_nodes_of(step.after.major);
  const MedianStep now{stats::median(growth_at(nodes, step.before.major, step.after.major)),
                       stats::median(growth_at(nodes, step.before.minor, step.after.minor)), step.duration};
  if (std::isnan(now.major)) return;
  const MedianStep before = std::exchange(median_step_, now);
  const double longer = now.duration / before.duration, major = now.major - longer * before.major,
               minor = now.minor - longer * before.minor;
  // A change of speed also adds to both strains alike, but only in a sheet that is stretched both ways.
  const double least = std::max({kFieldJump, (kSuddenFactor - 1) * longer * before.minor,
                                 kOverNoise * std::max(longer, 1.0) * median_noise_});
  if (stage_ >= kFirstJudgedStep) median_noise_ = std::max(std::abs(minor), kNoiseMemory * median_noise_);
  // A knock is over after one step. A sheet that goes on at that rate has only become faster, as over a long step.
  if (const double jump = std::exchange(jump_rate_, NAN); jump > 0 && minor / now.duration > -jump / 2)
    displaced_.reset();
  // No sheet thickens everywhere. A jump of the field changes both strains alike, on top of the real step.
  const bool thickens = now.major + now.minor < -kFalseStep / 2,
             jumps = under_way() && stage_ >= kFirstJudgedStep && std::abs(minor) > least &&
                     std::abs(major - minor) < std::abs(major + minor) / 3;
  if (displaced_ || !(thickens || jumps)) return;
  jump_rate_ = minor / now.duration;
  displaced_ = {.last_valid_stage = last_seen_,
                .sign = "the whole field jumps, as after a knock on a camera",
                .blind = true,
                .false_places = mismatches_.places_found()};
}

void Tracker::note_thinning(const Moment& now, const Region& false_nodes) {
  latest_ = {now.field->thinning(), now.time};
  for (const int node : false_nodes) latest_.image[node] = NAN;
  if (!(peak_of(inner_medians(latest_.image - newer_.image)) < kFinalThinning))
    older_ = std::exchange(newer_, latest_);
}

}  // namespace neckline::forming
