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

std::vector<Region> new_holes(const Step& step, std::size_t least_nodes) {
  Region lost;
  std::ranges::copy_if(step.after.disturbed, std::back_inserter(lost), [&](int node) {
    return std::isnan(step.after.major[node]) && !std::isnan(step.before.major[node]);
  });
  return parts_of(lost, step.after.major, least_nodes);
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

std::size_t least_hole_nodes(double pitch_mm) {
  return std::max<std::size_t>(kLeastHoleNodes, std::lround(kLeastHoleMm2 / (pitch_mm * pitch_mm)));
}

Tracker::Tracker(Fields::Field first, double time, double pitch_mm)
    : pitch_mm_(pitch_mm),
      before_{std::move(first), time},
      mismatches_(pitch_mm),
      latest_{before_.field->thinning(), time},
      newer_(latest_),
      older_(latest_) {}

Region Tracker::push(const Fields::Field& field, double time) {
  const Moment now{field, time};
  const bool seen = 2 * field->valid_points >= before_.field->valid_points;
  ++stage_;
  std::erase_if(cracks_, [&](PossibleCrack& crack) { return (seen && crack.site.empty()) || !follow(crack, now); });
  if (state() == SheetState::cracked) return {};
  if (!seen) {
    if (last_seen_ + 1 == stage_) suspect({}, NAN, "most points vanish", now);
    return {};
  }

  const double duration = time - before_.time;
  const Step step{*before_.field, *field, duration, peak_rate_.value() * duration};
  mismatches_.release(step);
  Image major = field->major - step.before.major;
  for (const int node : mismatches_.recent_nodes()) major[node] = NAN;
  major = inner_medians(major);
  find_possible_cracks(step, major, now);
  if (!displaced_ && field_jumps(step))
    displaced_ = {.last_valid_stage = last_seen_,
                  .sign = "the whole field jumps, as after a knock on a camera",
                  .blind = true,
                  .false_places = mismatches_.places_found()};
  const bool slipped = mismatches_.find_new(
      step, [&](int node, double size) { return size < kCrackJump && thinned_fastest({node}); });

  Region false_nodes = mismatches_.nodes();
  // A false value must not hide the next jump.
  for (const int node : slipped ? false_nodes : Region()) major[node] = NAN;
  peak_rate_.add(peak_of(major), duration);
  note_thinning(now, false_nodes);
  before_ = now;
  last_seen_ = stage_;
  return false_nodes;
}

SheetState Tracker::state() const {
  if (std::ranges::any_of(cracks_, &PossibleCrack::proved)) return SheetState::cracked;
  if (displaced_) return SheetState::displaced;
  return last_seen_ < stage_ ? SheetState::unseen : SheetState::whole;
}

Ending Tracker::ending(bool known_whole) const {
  for (const PossibleCrack& crack : cracks_) {
    const bool too_late = displaced_ && displaced_->last_valid_stage < crack.ending.last_valid_stage;
    if (!known_whole && !too_late && crack.loaded_stages == 0) return crack.ending;
  }
  const bool lost = !known_whole && last_seen_ < stage_;
  return displaced_.value_or(Ending{.last_valid_stage = lost ? last_seen_ : stage_,
                                    .sign = lost ? "most points are lost" : "",
                                    .blind = lost,
                                    .false_places = mismatches_.places_found()});
}

bool Tracker::follow(PossibleCrack& crack, const Moment& now) {
  std::vector<float> in_site = growth_at(crack.site, crack.before.field->major, now.field->major);
  if (2 * in_site.size() > crack.site.size()) {
    const double opening = std::reduce(in_site.begin(), in_site.end()) / static_cast<double>(in_site.size());
    // Points were only hidden if they return with a strain that the sheet could have reached in that time.
    const double possible =
        std::max(kCrackJump, kSuddenFactor * crack.recent_rate * (now.time - crack.before.time));
    if (std::isnan(crack.opening) ? opening < possible : opening < crack.opening / 2) return false;
    if (std::isnan(crack.opening)) crack.opening = opening;
  }
  const double around = stats::median(growth_at(crack.around, crack.first.field->major, now.field->major));
  if (std::isnan(around)) return true;
  const double expected = crack.steady_rate * (now.time - crack.first.time);
  crack.loaded_stages = around > kLoadedStrain ? crack.loaded_stages + 1 : 0;
  crack.proved = expected > 2 * kLoadedStrain && around < std::min(kLoadedStrain, expected / 10);
  // A single stage may be false, so two are needed to disprove a crack.
  return crack.loaded_stages < 2;
}

void Tracker::suspect(Region site, double opening, const char* sign, const Moment& now) {
  const Image& major = now.field->major;
  Region around =
      site.empty() ? some_nodes_of(major) : with_surroundings(major, site, static_cast<int>(kAroundMm / pitch_mm_));
  const Ending found{last_seen_, true, sign, false, mismatches_.places_found()};
  cracks_.push_back(
      {.ending = found,
       .site = std::move(site),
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
    if (!slipped && thinned_fastest(site)) suspect(std::move(site), opening, "strain jumps at one place", now);
  }
  // The first step may span most of the test.
  if (last_seen_ == 0) return;
  for (Region& site : new_holes(step, least_hole_nodes(pitch_mm_))) {
    if (thinned_fastest(site)) suspect(std::move(site), NAN, "points vanish where the sheet thins fastest", now);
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

bool Tracker::field_jumps(const Step& step) {
  const Region nodes = some_nodes_of(step.after.major);
  const double major = stats::median(growth_at(nodes, step.before.major, step.after.major)),
               minor = stats::median(growth_at(nodes, step.before.minor, step.after.minor)),
               usual = median_rate_ * step.duration;
  median_rate_ = std::fmax(median_rate_, major / step.duration);
  // No sheet thickens everywhere.
  if (major + minor < -kFalseStep / 2) return true;
  // A test may start at any rate. A later jump of the field changes both strains alike, on top of the real step.
  return newer_.time > older_.time && std::abs(major) > std::max(kFieldJump, kSuddenFactor * usual) &&
         minor / major > 1.0 / 2;
}

void Tracker::note_thinning(const Moment& now, const Region& false_nodes) {
  latest_ = {now.field->thinning(), now.time};
  for (const int node : false_nodes) latest_.image[node] = NAN;
  if (!(peak_of(inner_medians(latest_.image - newer_.image)) < kFinalThinning))
    older_ = std::exchange(newer_, latest_);
}

}  // namespace neckline::forming
