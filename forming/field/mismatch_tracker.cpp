#include "forming/field/mismatch_tracker.h"

#include <algorithm>
#include <utility>

#include "forming/field/region.h"
#include "forming/field/thresholds.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A node that loses or regains a point shifts towards its neighbours' strain. Only a larger change counts.
Image valid_thinning(const StrainField& before, const StrainField& after) {
  const Image earlier = before.thinning();
  Image thinning = after.thinning() - earlier;
  for (const Region* nodes : {&before.disturbed, &after.disturbed}) {
    for (const int node : *nodes) {
      if (std::isnan(thinning[node])) continue;
      float shift = 0;
      earlier.for_neighbours(
          node, [&](int other) { shift = std::fmax(shift, std::abs(earlier[other] - earlier[node])); });
      if (std::abs(thinning[node]) < kOverNoise * shift) thinning[node] = NAN;
    }
  }
  return thinning;
}

float greatest_thickening(const Image& step) { return std::fmax(-stats::extremes_of(step.values)[0], 0.0F); }

}  // namespace

Region MismatchTracker::nodes() const {
  Region all;
  for (const Place& place : places_) all.insert(all.end(), place.nodes.begin(), place.nodes.end());
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

void MismatchTracker::release(const Step& step) {
  recent_ = nodes();
  const auto goes_on = [&](const Place& place, double rate) {
    const Image thinning = median_filter(step.after.thinning() - step.before.thinning());
    const Region around = with_surroundings(thinning, place.nodes, static_cast<int>(kAroundMm / pitch_mm_));
    return highest_over(thinning, around) / step.duration > rate / kSuddenFactor;
  };
  std::erase_if(places_, [&](Place& place) {
    double whole = 0, seen = 0, back = 0;
    for (auto& [node, size, usual_step, thinning] : place.jumps) {
      const float now = step.after.major[node] + step.after.minor[node];
      whole += size * size;
      if (std::isnan(now) || std::ranges::binary_search(step.after.disturbed, node)) continue;
      seen += size * size;
      back -= size * (now - std::exchange(thinning, now) - usual_step);
    }
    const double rate = std::exchange(place.sudden_rate, NAN);
    if (seen > whole / 10 && back > seen / 2) return true;
    const bool real = rate > 0 && goes_on(place, rate);
    places_found_ -= real ? 1 : 0;
    return real;
  });
}

Image MismatchTracker::thinning_in(const Step& step) const {
  Image thinning = valid_thinning(step.before, step.after);
  for (const int node : recent_) thinning[node] = NAN;
  return thinning;
}

bool MismatchTracker::find_new(const Step& step, const std::function<bool(int, double)>& is_neck) {
  Image thinning = thinning_in(step);
  const double least = std::isfinite(step.expected) ? std::max(kFalseStep, kOverNoise * noise_) : HUGE_VAL;
  const bool slipped = greatest_thickening(thinning) > least;
  if (slipped) {
    add_places(step, NAN, thinning);
  } else if (const int node = most_sudden(thinning, step.duration);
             node >= 0 && thinning[node] > std::max(least, step.expected) && !is_neck(node, thinning[node])) {
    add_places(step, thinning[node] / step.duration, thinning);
  }
  noise_ = std::max<double>(greatest_thickening(thinning), kNoiseMemory * noise_);
  rate_ = std::move(thinning);
  for (float& value : rate_.values) value /= static_cast<float>(step.duration);
  return slipped;
}

int MismatchTracker::most_sudden(const Image& thinning, double duration) const {
  const auto factor = static_cast<float>(kSuddenFactor * duration);
  int best = -1;
  for (int node = 0; node < rate_.size(); ++node) {
    if (thinning[node] > factor * rate_[node] && (best < 0 || thinning[node] > thinning[best])) best = node;
  }
  return best;
}

void MismatchTracker::add_places(const Step& step, double sudden_rate, Image& thinning) {
  // A jump is the difference of two steps, and so has nearly twice the noise of one.
  const double least_jump = std::max(kFalseStep / 2, 2 * noise_);
  Image excess = zero_where_measured(thinning), marked(thinning.width, thinning.height, 0);
  Region jumped;
  for (int node = 0; node < thinning.size(); ++node) {
    const float size =
        thinning[node] - (std::isnan(rate_[node]) ? 0 : rate_[node] * static_cast<float>(step.duration));
    // A neck that only slows down also differs from its earlier rate, but that is not a jump.
    if (!(std::abs(size) > least_jump && size * thinning[node] > 0)) continue;
    // A step that only undoes the one before is the return of an error that was too small to be noticed.
    if (std::abs(2 * thinning[node] - size) < std::abs(thinning[node]) / 2) continue;
    excess[node] = size;
    jumped.push_back(node);
  }
  for (const int node : with_surroundings(marked, jumped, 1)) marked[node] = 1;
  for (Region& part : parts_above(marked, 1)) {
    Place& place = places_.emplace_back(Place{.nodes = std::move(part), .sudden_rate = sudden_rate});
    for (const int node : place.nodes) {
      if (std::abs(excess[node]) > 0)
        place.jumps.push_back({.node = node,
                               .size = excess[node],
                               .usual_step = thinning[node] - excess[node],
                               .thinning = step.after.major[node] + step.after.minor[node]});
      thinning[node] = NAN;
    }
    ++places_found_;
  }
}

}  // namespace neckline::forming
