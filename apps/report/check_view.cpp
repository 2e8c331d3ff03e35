// The part as the page draws it. A large mesh is reduced by merging the nodes of small cubes. Each merged node
// keeps the worst of its elements and hands it to its faces, so an element that is over the limit cannot disappear.

#include <algorithm>
#include <climits>

#include "apps/report/check_report.h"
#include "forming/part/voxels.h"
#include "io/cryptography.h"

namespace neckline::report {
namespace {

using forming::Part;

constexpr int kMostShownCells = 200'000, kMergedNodes = 90'000;

/// A face, or a dot if all its corners are the same.
struct ViewCell {
  io::Corners corners;
  /// The point that gives it its class and margin, and the most thinning.
  const Part::Point* worst = nullptr;
  float thinning = NAN;

  void add(const Part::Point& point, float more_thinning) {
    if (worst == nullptr || point.badness() > worst->badness()) worst = &point;
    if (!(more_thinning <= thinning) && !std::isnan(more_thinning)) thinning = more_thinning;
  }
};

struct ViewMesh {
  std::vector<io::Point> nodes;
  std::vector<ViewCell> cells;
  bool is_reduced = false;
};

std::vector<io::Point> merged_nodes(const forming::Voxels& voxels, const std::function<io::Point(int)>& place_of) {
  std::vector<io::Point> nodes(voxels.groups);
  std::vector<int> counts(voxels.groups);
  for (int i = 0; i < std::ssize(voxels.group); ++i) {
    const int group = voxels.group[i];
    if (group < 0) continue;
    const io::Point place = place_of(i);
    const float share = 1 / static_cast<float>(++counts[group]);
    for (int axis = 0; axis < 3; ++axis) nodes[group][axis] += share * (place[axis] - nodes[group][axis]);
  }
  return nodes;
}

std::vector<ViewCell> dots_of(const forming::Voxels& voxels) {
  std::vector<ViewCell> dots(voxels.groups);
  for (int group = 0; group < voxels.groups; ++group) dots[group].corners.fill(group);
  return dots;
}

ViewMesh cloud_view(const Part& part) {
  const auto place_of = [&](int point) { return part.points[point].position; };
  const forming::Voxels voxels(static_cast<int>(part.points.size()), place_of, kMergedNodes);
  ViewMesh view{merged_nodes(voxels, place_of), dots_of(voxels), part.points.size() > kMergedNodes};
  for (std::size_t i = 0; i < part.points.size(); ++i) {
    if (voxels.group[i] >= 0) view.cells[voxels.group[i]].add(part.points[i], part.points[i].thinning);
  }
  return view;
}

ViewMesh mesh_view(const Part& part, int most_nodes) {
  std::vector<bool> is_used(part.nodes.size());
  for (const Part::Point& point : part.points) {
    for (const int node : point.corners) is_used[node] = true;
  }
  const auto place_of = [&](int node) { return is_used[node] ? part.nodes[node] : io::kLostPoint; };
  const forming::Voxels voxels(static_cast<int>(part.nodes.size()), place_of, most_nodes);
  ViewMesh view{merged_nodes(voxels, place_of), {}, most_nodes < INT_MAX};
  std::vector<ViewCell> dots = dots_of(voxels);
  for (const Part::Point& point : part.points) {
    ViewCell cell{point.corners, &point, point.thinning};
    for (int& corner : cell.corners) dots[corner = voxels.group[corner]].add(point, point.thinning);
    const auto [a, b, c, d] = cell.corners;
    const bool has_area = a != c && b != d && !(a == b && c == d) && !(a == d && b == c);
    if (has_area || !view.is_reduced) view.cells.push_back(cell);
  }
  if (!view.is_reduced) return view;
  if (view.cells.size() > std::size_t{4} * kMergedNodes) return mesh_view(part, voxels.groups / 4 + 1);
  std::vector<bool> has_face(dots.size());
  for (ViewCell& cell : view.cells) {
    for (const int corner : cell.corners) {
      cell.add(*dots[corner].worst, dots[corner].thinning);
      has_face[corner] = true;
    }
  }
  std::ranges::copy_if(dots, std::back_inserter(view.cells),
                       [&](const ViewCell& dot) { return !has_face[dot.corners[0]]; });
  return view;
}

template <class Value>
std::string packed(const std::vector<Value>& values) {
  return io::base64({reinterpret_cast<const char*>(values.data()), sizeof(Value) * values.size()});
}

}  // namespace

Json part_view(const Part& part) {
  const ViewMesh view = part.nodes.empty()
                            ? cloud_view(part)
                            : mesh_view(part, part.points.size() > kMostShownCells ? kMergedNodes : INT_MAX);
  if (view.nodes.size() < 2) return {};
  std::array<double, 3> centre{};
  double reach = 1e-30;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(view.nodes, {}, [&](const io::Point& node) { return node[axis]; });
    centre[axis] = (double{low[axis]} + high[axis]) / 2;
    reach = std::max(reach, high[axis] - centre[axis]);
  }
  // The lowest value stands for NaN.
  const auto to_short = [](double value) {
    return static_cast<std::int16_t>(
        std::isnan(value) ? INT16_MIN : std::lround(std::clamp<double>(value, -INT16_MAX, INT16_MAX)));
  };
  const auto scaled = [&](const io::Point& place, int axis) {
    return (place[axis] - centre[axis]) / reach * INT16_MAX;
  };
  std::vector<std::int16_t> nodes, margins, thinnings;
  std::vector<int> corners;
  std::vector<std::uint8_t> kinds;
  for (const io::Point& node : view.nodes) {
    for (int axis = 0; axis < 3; ++axis) nodes.push_back(to_short(scaled(node, axis)));
  }
  for (const auto& [cell, point, thinning] : view.cells) {
    if (!part.nodes.empty()) corners.insert(corners.end(), cell.begin(), cell.end());
    kinds.push_back(static_cast<std::uint8_t>(static_cast<int>(point->safety) + 4 * static_cast<int>(point->zone)));
    margins.push_back(to_short(1e4 * point->margin));
    thinnings.push_back(to_short(-1e4 * std::expm1(-thinning)));
  }
  Json spots = Json::array();
  for (const Part::HotSpot& spot :
       std::span(part.hot_spots).first(std::min(part.hot_spots.size(), forming::kShownHotSpots))) {
    const io::Point& place = part.points[spot.worst].position;
    spots.push_back(io::is_lost(place) ? Json() : Json{scaled(place, 0), scaled(place, 1), scaled(place, 2)});
  }
  return {{"reduced", view.is_reduced},
          {"centre", centre},
          {"reach", reach},
          {"spots", spots},
          {"nodes", packed(nodes)},
          {"corners", packed(corners)},
          {"kinds", packed(kinds)},
          {"margins", packed(margins)},
          {"thinnings", packed(thinnings)}};
}

}  // namespace neckline::report
