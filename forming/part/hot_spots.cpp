#include "forming/part/hot_spots.h"

#include <algorithm>
#include <numeric>

#include "forming/part/nearest.h"
#include "forming/part/voxels.h"

namespace neckline::forming {
namespace {

class Unions {
 public:
  explicit Unions(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  int root(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }
  void join(int a, int b) { parent_[root(a)] = root(b); }

 private:
  std::vector<int> parent_;
};

void join_by_nodes(const Part& part, const std::vector<int>& hot, Unions& unions) {
  std::vector<int> owner(part.nodes.size(), -1);
  for (int i = 0; i < std::ssize(hot); ++i) {
    for (const int node : part.points[hot[i]].corners) {
      if (owner[node] >= 0) unions.join(i, owner[node]);
      owner[node] = i;
    }
  }
}

/// In a large part, the points of a small cube count as one.
void join_by_distance(const Part& part, const std::vector<int>& hot, Unions& unions) {
  constexpr int kMostPlaces = 50'000;
  const Voxels voxels(
      static_cast<int>(part.points.size()), [&](int i) { return part.points[i].position; }, kMostPlaces);
  if (voxels.groups == 0) return;
  std::vector<io::Point> places(voxels.groups);
  std::vector<int> counts(voxels.groups), owner(voxels.groups, -1);
  for (std::size_t i = 0; i < part.points.size(); ++i) {
    const int group = voxels.group[i];
    if (group < 0) continue;
    const auto share = 1 / static_cast<float>(++counts[group]);
    for (int axis = 0; axis < 3; ++axis)
      places[group][axis] += share * (part.points[i].position[axis] - places[group][axis]);
  }
  for (int i = 0; i < std::ssize(hot); ++i) {
    const int group = voxels.group[hot[i]];
    if (group < 0) continue;
    if (owner[group] >= 0) unions.join(i, owner[group]);
    owner[group] = i;
  }
  const Nearest nearest(places);
  const auto squared_distance = [&](std::size_t a, std::size_t b) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) sum += std::pow(double{places[a][axis]} - places[b][axis], 2);
    return sum;
  };
  // The place itself, and as many neighbours as it has in a grid.
  std::array<std::uint32_t, 9> found{};
  for (int group = 0; group < voxels.groups; ++group) {
    if (owner[group] < 0) continue;
    const std::span near = nearest.to(places[group], found);
    for (const std::uint32_t other : near) {
      // Two points are no neighbours if a safe one lies between them.
      const auto parts_them = [&](std::uint32_t third) {
        return owner[third] < 0 && squared_distance(group, third) + squared_distance(third, other) <
                                       0.75 * squared_distance(group, other);
      };
      if (owner[other] >= 0 && std::ranges::none_of(near, parts_them)) unions.join(owner[group], owner[other]);
    }
  }
}

double area_of(const Part& part, const io::Corners& corners) {
  std::array<std::array<double, 3>, 2> diagonals{};
  for (int diagonal = 0; diagonal < 2; ++diagonal) {
    for (int axis = 0; axis < 3; ++axis)
      diagonals[diagonal][axis] =
          double{part.nodes[corners[diagonal + 2]][axis]} - part.nodes[corners[diagonal]][axis];
  }
  const auto& [a, b] = diagonals;
  return std::hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]) / 2;
}

}  // namespace

std::vector<Part::HotSpot> hot_spots_of(const Part& part) {
  std::vector<int> hot;
  for (int i = 0; i < std::ssize(part.points); ++i) {
    if (part.points[i].safety != Safety::safe) hot.push_back(i);
  }
  if (hot.empty()) return {};
  Unions unions(hot.size());
  (part.nodes.empty() ? join_by_distance : join_by_nodes)(part, hot, unions);

  std::vector<Part::HotSpot> spots;
  std::vector<int> spot_of(hot.size(), -1);
  for (int i = 0; i < std::ssize(hot); ++i) {
    int& index = spot_of[unions.root(i)];
    if (index < 0) {
      index = static_cast<int>(spots.size());
      spots.push_back({.worst = hot[i], .area = part.nodes.empty() ? NAN : 0});
    }
    Part::HotSpot& spot = spots[index];
    const Part::Point& point = part.points[hot[i]];
    ++spot.points;
    if (part.is_worse(hot[i], spot.worst)) spot.worst = hot[i];
    if (!part.nodes.empty()) spot.area += area_of(part, point.corners);
    if (point.safety != Safety::over) continue;
    spot.over_from = spot.points_over++ == 0 ? point.over_from : std::min<int>(spot.over_from, point.over_from);
  }
  std::ranges::sort(spots, [&](int a, int b) { return part.is_worse(a, b); }, &Part::HotSpot::worst);
  return spots;
}

}  // namespace neckline::forming
