#include "io/dic/step_sum.h"

namespace neckline::io {
namespace {

constexpr std::size_t kMostKeptPlaces = 4'000'000;

/// NaN where the rows do not surround `place` closely.
Vector step_near(const Vector& place, const Scatter& scatter, double spacing, const Places& rows) {
  const std::vector<Scatter::Near> nearest = scatter.nearest(place, 4);
  // Far enough to bridge one lost row.
  if (nearest.empty() || !(nearest.front().distance < 1.2 * spacing)) return {NAN, NAN, NAN};
  std::vector<Scatter::Tap> taps =
      nearest.front().distance > 0 ? scatter.fit(place) : std::vector<Scatter::Tap>{{nearest.front().point, 1}};
  // The fit fails beside a lost row. The mean of the surrounding rows is good enough there.
  for (std::size_t i = 0, count = taps.empty() ? nearest.size() : 0; i < count; ++i)
    taps.push_back({nearest[i].point, 1.0 / static_cast<double>(count)});
  Vector centre{}, step{};
  for (const Scatter::Tap& tap : taps) {
    for (int axis = 0; axis < 3; ++axis) {
      centre[axis] += tap.value * rows.undeformed[tap.point][axis];
      step[axis] += tap.value * (rows.deformed[tap.point][axis] - rows.undeformed[tap.point][axis]);
    }
  }
  return distance(centre, place) < 0.25 * spacing ? step : Vector{NAN, NAN, NAN};
}

}  // namespace

StepSum::StepSum(std::function<PointTable(int)> read, bool on_grid, const Geometry& geometry,
                 const PointMatcher& matcher)
    : read_(std::move(read)), on_grid_(on_grid), geometry_(geometry), matcher_(matcher) {
  sums_[-1] = {matcher.reference(), std::vector<bool>(matcher.reference().size())};
}

std::vector<Vector> StepSum::places_at(int stage) {
  const std::scoped_lock lock(mutex_);
  auto [reached, sum] = *std::prev(sums_.upper_bound(stage));
  for (int next = reached + 1; next <= stage; ++next) {
    add_step(next, sum);
    keep(next, sum);
  }
  for (std::size_t point = 0; point < sum.places.size(); ++point) {
    if (!sum.measured[point]) sum.places[point] = {NAN, NAN, NAN};
  }
  return std::move(sum.places);
}

void StepSum::add_step(int stage, Sum& sum) const {
  const PointTable table = read_(stage);
  const Places rows = geometry_.places(table);
  const Scatter scatter(rows.undeformed);
  const double spacing = scatter.spacing();
  const Matching matching = on_grid_ ? Matching() : matcher_.match(table, rows);
  for (std::size_t point = 0; point < sum.places.size(); ++point) {
    Vector step{};
    if (!on_grid_ && matching.found(point)) {
      for (int axis = 0; axis < 3; ++axis)
        step[axis] =
            matching.at(point, [&](int row) { return rows.deformed[row][axis] - rows.undeformed[row][axis]; });
    } else {
      step = step_near(on_grid_ ? sum.places[point] : matcher_.reference()[point], scatter, spacing, rows);
    }
    for (int axis = 0; axis < 3; ++axis) sum.places[point][axis] += step[axis];
    sum.measured[point] = on_grid_ || matching.found(point);
  }
}

void StepSum::keep(int stage, const Sum& sum) {
  if (sums_.size() * sum.places.size() > kMostKeptPlaces && stride_ < kMostStages) stride_ *= 2;
  std::erase_if(sums_, [&](const auto& entry) { return (entry.first + 1) % stride_ != 0; });
  sums_[stage] = sum;
}

}  // namespace neckline::io
