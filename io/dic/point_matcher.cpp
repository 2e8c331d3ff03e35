#include "io/dic/point_matcher.h"

#include <algorithm>

#include "engine/base/text.h"

namespace neckline::io {
namespace {

// Distances in point spacings.
constexpr double kSamePlace = 0.01;
constexpr double kOtherPlace = 0.3;
constexpr double kFarthestSample = 0.85;

}  // namespace

PointMatcher::PointMatcher(const Geometry& geometry, const PointTable& first,
                           const std::vector<const PointTable*>& others)
    : has_shifts_(geometry.has_shifts()), by_id_(first.has(Quantity::id)), first_rows_(first.rows) {
  std::vector<std::pair<Key, Vector>> points;
  const Places start = geometry.places(first);
  for (int row = 0; row < first.rows; ++row) {
    if (const std::optional<Key> key = key_of(first, start, row)) points.emplace_back(*key, start.undeformed[row]);
  }
  if (points.empty()) throw first.refusal("holds no points");
  keep(points);
  spacing_ = Scatter(reference_).spacing();

  std::vector<char> seen(keys_.size(), 0);
  for (const PointTable* table : others) {
    const Places places = geometry.places(*table);
    const std::optional<std::vector<int>> rows = rows_by_key(*table, places);
    const Matching matching = table->zeros_are_lost ? match(*table, places) : Matching();
    for (std::size_t point = 0; table->zeros_are_lost && point < seen.size(); ++point)
      seen[point] = static_cast<char>(seen[point] != 0 || matching.found(point));
    for (int row = 0; rows && (table->has_shifts() || !by_id_) && row < table->rows; ++row) {
      const std::optional<Key> key = key_of(*table, places, row);
      if (key && !std::ranges::binary_search(keys_, *key)) points.emplace_back(*key, places.undeformed[row]);
    }
  }
  // If zeros mark lost points, an undeformed stage does not show which points are sheet and which are background.
  if (std::ranges::any_of(others, &PointTable::zeros_are_lost)) {
    std::erase_if(points, [&](const auto& point) {
      const auto known = std::ranges::lower_bound(keys_, point.first);
      return known != keys_.end() && *known == point.first && seen[known - keys_.begin()] == 0;
    });
  }
  if (points.empty() || points.size() > kMostPoints)
    throw first.refusal(text("{} points can be followed; 1 to {} are needed", points.size(), kMostPoints));
  keep(std::move(points));
}

std::vector<double> PointMatcher::ids() const {
  std::vector<double> ids(by_id_ ? keys_.size() : 0);
  for (std::size_t point = 0; point < ids.size(); ++point) ids[point] = keys_[point].first;
  return ids;
}

/// In the order of their keys, so that the order of the rows changes no result.
void PointMatcher::keep(std::vector<std::pair<Key, Vector>> points) {
  std::ranges::stable_sort(points, {}, &std::pair<Key, Vector>::first);
  keys_.clear();
  reference_.clear();
  for (const auto& [key, place] : points) {
    if (!keys_.empty() && keys_.back() == key) continue;
    keys_.push_back(key);
    reference_.push_back(place);
  }
}

std::optional<PointMatcher::Key> PointMatcher::key_of(const PointTable& table, const Places& places,
                                                      int row) const {
  if (by_id_ && !table.has(Quantity::id)) throw table.refusal("lacks the id column that the first stage has");
  const Vector& place = places.undeformed[row];
  const Key key = by_id_ ? Key{table[Quantity::id].values[row], 0} : Key{place[1], place[0]};
  return is_lost(place) || std::isnan(key.first) ? std::nullopt : std::optional(key);
}

/// Ids that only count the rows shift when a point is lost. The last point of one line then gets the first point of
/// the next line as its neighbour.
void PointMatcher::require_lasting_ids(const PointTable& table, const Places& places,
                                       const std::vector<int>& rows) const {
  constexpr double kNeighbours = 1.5, kTornApart = 8;
  const std::vector<double>& ids = table[Quantity::id].values;
  if (ids.empty() || ids.back() - ids.front() != table.rows - 1) return;
  for (std::size_t point = 1; point < rows.size(); ++point) {
    if (rows[point] >= 0 && rows[point - 1] >= 0 &&
        distance(reference_[point], reference_[point - 1]) < kNeighbours * spacing_ &&
        distance(places.deformed[rows[point]], places.deformed[rows[point - 1]]) > kTornApart * spacing_)
      throw table.refusal(
          "its ids only count the rows, and do not follow their points. Export ids that stay with their points, or "
          "the displacements",
          rows[point]);
  }
}

std::optional<std::vector<int>> PointMatcher::rows_by_key(const PointTable& table, const Places& places) const {
  const bool placed = has_shifts_ && table.has_shifts() && spacing_ > 0;
  std::vector<int> rows(keys_.size(), -1);
  int given = 0, unknown = 0;
  auto next = keys_.begin();
  for (int row = 0; row < table.rows; ++row) {
    const std::optional<Key> key = key_of(table, places, row);
    if (!key) continue;
    ++given;
    // Rows mostly come in the same order.
    const auto found = next != keys_.end() && *next == *key ? next : std::ranges::lower_bound(keys_, *key);
    if (found == keys_.end() || *found != *key) {
      ++unknown;
      continue;
    }
    next = found + 1;
    const auto point = found - keys_.begin();
    if (placed && distance(places.undeformed[row], reference_[point]) > kOtherPlace * spacing_) return std::nullopt;
    if (rows[point] >= 0 && places.deformed[row] != places.deformed[rows[point]]) {
      throw table.refusal(table.lines.empty() ? "holds a point twice"
                                              : text("this point is on line {} too", table.lines[rows[point]]),
                          row);
    }
    rows[point] = row;
  }
  if (by_id_ && !placed && table.rows != first_rows_) require_lasting_ids(table, places, rows);
  if (by_id_ || 10 * unknown <= given) return rows;
  if (placed) return std::nullopt;
  if (2 * unknown <= given) return rows;
  throw table.refusal(
      "has no id column, and its x and y differ from the first stage's, so points cannot be followed");
}

Matching PointMatcher::resampled(const Places& places) const {
  const Scatter scatter(places.undeformed);
  std::vector<Scatter::Near> nearest(reference_.size(), {-1, HUGE_VAL});
  for (std::size_t point = 0; point < nearest.size(); ++point) {
    for (const Scatter::Near& near : scatter.nearest(reference_[point], 1)) nearest[point] = near;
  }
  const auto within = [&](double spacings) {
    return std::ranges::count_if(nearest,
                                 [&](const Scatter::Near& near) { return near.distance < spacings * spacing_; });
  };
  // If these are the same points, only numbered or rounded differently, no fit is needed.
  const bool same_points =
      10 * within(kSamePlace) > 9 * within(kOtherPlace) && 2 * within(kSamePlace) > within(kFarthestSample);
  Matching matching(reference_.size());
  for (std::size_t point = 0; point < nearest.size(); ++point) {
    if (same_points && nearest[point].distance < kSamePlace * spacing_) {
      matching.add({nearest[point].point, 1});
    } else if (!same_points && nearest[point].distance < kFarthestSample * spacing_) {
      for (const Scatter::Tap& tap : scatter.fit(reference_[point])) matching.add({tap.point, tap.value});
    }
    matching.end_point();
  }
  return matching;
}

Matching PointMatcher::match(const PointTable& table, const Places& places) const {
  const std::optional<std::vector<int>> rows = rows_by_key(table, places);
  if (!rows) return resampled(places);
  Matching matching(reference_.size());
  for (const int row : *rows) {
    if (row >= 0) matching.add({row, 1});
    matching.end_point();
  }
  return matching;
}

}  // namespace neckline::io
