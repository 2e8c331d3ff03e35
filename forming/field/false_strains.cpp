#include "forming/field/false_strains.h"

#include <algorithm>
#include <utility>

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// Above what a moving band adds, and what springs back.
constexpr double kLeastFalseStep = 0.04;

/// A node that loses or regains a point shifts towards its neighbours' strain. It counts only beyond that.
Image sound_thinning(const StrainField& before, const StrainField& after) {
  const Image earlier = before.thinning();
  Image thinning = after.thinning() - earlier;
  for (const Region* nodes : {&before.disturbed, &after.disturbed}) {
    for (const int node : *nodes) {
      if (std::isnan(thinning[node])) continue;
      float shift = 0;
      earlier.for_neighbours(
          node, [&](int other) { shift = std::fmax(shift, std::abs(earlier[other] - earlier[node])); });
      if (std::abs(thinning[node]) < 3 * shift) thinning[node] = NAN;
    }
  }
  return thinning;
}

float greatest_fall(const Image& step) { return std::fmax(-stats::extremes_of(step.values)[0], 0.0F); }

}  // namespace

FalseStrains::FalseStrains(const FieldSequence& fields, int last) {
  constexpr int kMostSteps = 200;
  std::vector<float> falls;
  // The later half may hold the crack.
  for (int stage = 2; stage <= std::min(last / 2, kMostSteps); ++stage)
    falls.push_back(greatest_fall(sound_thinning(*fields.measured(stage - 1), *fields.measured(stage))));
  // A single slip and its return must not count as usual.
  std::ranges::sort(falls, std::greater<>());
  const std::size_t rank = std::max<std::size_t>(2, falls.size() / 8);
  usual_fall_ = rank < falls.size() ? falls[rank] : 0;
}

Region FalseStrains::nodes() const {
  Region all;
  for (const Place& place : places_) all.insert(all.end(), place.nodes.begin(), place.nodes.end());
  return all;
}

void FalseStrains::release(const StrainField& field) {
  recent_ = nodes();
  std::erase_if(places_, [&](Place& place) {
    double whole = 0, seen = 0, back = 0;
    for (auto& [node, size, usual_step, thinning] : place.jumps) {
      const float now = field.major[node] + field.minor[node];
      whole += size * size;
      if (std::isnan(now) || std::ranges::binary_search(field.disturbed, node)) continue;
      seen += size * size;
      back -= size * (now - std::exchange(thinning, now) - usual_step);
    }
    return seen > whole / 10 && back > 0.6 * seen;
  });
}

Image FalseStrains::thinning_in(const Step& step) const {
  Image thinning = sound_thinning(step.before, step.after);
  for (const int node : recent_) thinning[node] = NAN;
  return thinning;
}

void FalseStrains::take_on(const Step& step, const std::function<bool(int, double)>& is_real) {
  constexpr double kOverUsual = 2.5, kShareOfJump = 0.35;
  Image thinning = thinning_in(step);
  const float fall = greatest_fall(thinning);
  const double level = std::max(kLeastFalseStep, kOverUsual * std::max(usual_fall_, last_fall_));
  // A jump is the difference of two steps, and so has nearly twice the noise of one.
  const double least_jump = std::max(level / 2, 2 * usual_fall_);
  // The first step may span most of the test.
  if (!rate_.values.empty()) {
    const int node = most_sudden(thinning, step.duration);
    if (fall > level) {
      add_places(step, std::max(kShareOfJump * fall, least_jump), thinning);
    } else if (node >= 0 && thinning[node] > std::max(level, step.expected) && !is_real(node, thinning[node])) {
      add_places(step, std::max(kShareOfJump * thinning[node], least_jump), thinning);
    }
  }
  // A wrinkle comes and goes, so its falls are remembered for some steps.
  last_fall_ = std::max<double>(greatest_fall(thinning), 0.9 * last_fall_);
  rate_ = std::move(thinning);
  for (float& value : rate_.values) value /= static_cast<float>(step.duration);
}

int FalseStrains::most_sudden(const Image& thinning, double duration) const {
  const auto factor = static_cast<float>(kJumpFactor * duration);
  int best = -1;
  for (int node = 0; node < thinning.size(); ++node) {
    if (thinning[node] > factor * rate_[node] && (best < 0 || thinning[node] > thinning[best])) best = node;
  }
  return best;
}

void FalseStrains::add_places(const Step& step, double least_jump, Image& thinning) {
  Image excess = zero_where_measured(thinning), marked(thinning.width, thinning.height, 0);
  Region jumped;
  for (int node = 0; node < thinning.size(); ++node) {
    const float size =
        thinning[node] - (std::isnan(rate_[node]) ? 0 : rate_[node] * static_cast<float>(step.duration));
    // A neck that merely slows down falls short of its rate too.
    if (!(std::abs(size) > least_jump && size * thinning[node] > 0)) continue;
    excess[node] = size;
    jumped.push_back(node);
  }
  for (const int node : with_surroundings(marked, jumped, 1)) marked[node] = 1;
  // Points of the patch that were dropped as outliers hide the jump of the nodes around them.
  for (const int node : with_surroundings(marked, jumped, 3)) {
    if (std::ranges::binary_search(step.after.disturbed, node)) marked[node] = 1;
  }
  for (Region& part : parts_above(marked, 1)) {
    Place& place = places_.emplace_back(Place{.nodes = std::move(part)});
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
