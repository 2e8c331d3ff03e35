#include "forming/field/holes.h"

#include <algorithm>
#include <set>
#include <utility>

#include "forming/field/region.h"
#include "forming/field/thresholds.h"

namespace neckline::forming {

std::size_t least_hole_nodes(double pitch_mm) {
  return std::max<std::size_t>(kLeastHoleNodes, std::lround(kLeastHoleMm2 / (pitch_mm * pitch_mm)));
}

Holes::Holes(const StrainField& first, double pitch_mm)
    : least_nodes_(least_hole_nodes(pitch_mm)), inside_(without_rim(first.major)), losses_(inside_.size()) {}

std::vector<Hole> Holes::grow(const StrainField& field, int stage) {
  const int now = ++taken_;
  Region lost;
  bool grows = false;
  for (const int node : field.disturbed) {
    if (!std::isnan(field.major[node])) continue;
    Loss& loss = losses_[node];
    if (now - loss.until > kLongestRest) loss = {.since = now, .stage_before = stage_before_};
    loss.until = now;
    grows = grows || loss.since == now;
    lost.push_back(node);
  }
  stage_before_ = stage;
  std::vector<Hole> holes;
  for (Region& part : grows ? parts_of(lost, inside_, least_nodes_) : std::vector<Region>()) {
    const int first = growing_since(part);
    std::erase_if(part, [&](int node) { return losses_[node].since < first; });
    if (part.size() < least_nodes_ || is_worn_edge(part, first)) continue;
    const int before =
        losses_[std::ranges::min(part, {}, [&](int node) { return losses_[node].since; })].stage_before;
    holes.push_back({std::move(part), before});
  }
  return holes;
}

int Holes::growing_since(const Region& part) const {
  std::set<int, std::greater<>> openings;
  for (const int node : part) openings.insert(losses_[node].since);
  if (!openings.contains(taken_)) return taken_;
  int first = taken_, later = taken_;
  for (const int opening : openings) {
    if (std::exchange(later, opening) - opening > kLongestRest) break;
    if (opening < taken_ && opens_inside(part, opening)) first = opening;
  }
  return first;
}

bool Holes::is_worn_edge(const Region& hole, int since) const {
  const auto at_edge = [&](int node) {
    bool touches = std::isnan(inside_[node]);
    inside_.for_neighbours(node, [&](int other) {
      touches = touches || (losses_[other].until == taken_ && losses_[other].since < since);
    });
    return touches;
  };
  return 2 * std::ranges::count_if(hole, at_edge) > std::ssize(hole);
}

bool Holes::opens_inside(Region part, int stage) const {
  std::erase_if(part, [&](int node) { return losses_[node].since > stage; });
  // Every correlation drops single points. A hole that grows in from the outline is sheet that leaves the image.
  return std::ranges::any_of(parts_of(part, inside_, least_nodes_ / 2), [&](const Region& piece) {
    return std::ranges::any_of(piece, [&](int node) { return losses_[node].since == stage; }) &&
           std::ranges::none_of(piece, [&](int node) { return std::isnan(inside_[node]); });
  });
}

}  // namespace neckline::forming
