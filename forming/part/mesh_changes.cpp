#include "forming/part/mesh_changes.h"

#include <algorithm>

#include "engine/base/random.h"
#include "io/part/id_index.h"

namespace neckline::forming {

std::uint64_t key_in_mesh(const io::PartRow& row, const io::Mesh& mesh) {
  // A sum, so that the order of the corners does not matter.
  std::uint64_t key = Random(~key_of(row)).next();
  for (const auto* corner = row.corners.begin(); corner != row.corners.end(); ++corner) {
    if (std::find(row.corners.begin(), corner, *corner) == corner) key += Random(mesh.node_ids[*corner]).next();
  }
  return key;
}

std::vector<bool> replaced_elements(const std::vector<Part::Point>& points, const std::vector<bool>& seen,
                                    const io::Mesh& before, const io::Mesh& now) {
  const auto is_gone = [&](std::size_t i) {
    return !seen[i] && !points[i].flags.has(Flag::earlier_mesh) && !points[i].flags.has(Flag::deleted);
  };
  const std::size_t added = points.size() - seen.size(), lasted = std::ranges::count(seen, true);
  std::size_t gone = 0;
  for (std::size_t i = 0; i < seen.size(); ++i) gone += is_gone(i) ? 1 : 0;
  std::vector<bool> replaced(seen.size());
  // Splitting elements, or numbering them anew, never leaves fewer of them.
  if (added == 0 || (added < gone && !now.is_renumbered)) return replaced;

  io::IdIndex new_corners;
  for (const Part::Point& point : std::span(points).subspan(seen.size())) {
    for (const int corner : point.corners) {
      if (new_corners.find(now.node_ids[corner]) < 0) new_corners.add(now.node_ids[corner]);
    }
  }
  // The pieces of an element that was split have all of its corners. If nodes have other ids now, nothing lasts.
  const bool ids_last = !now.is_renumbered && lasted > 0;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    replaced[i] = is_gone(i) && (!ids_last || std::ranges::all_of(points[i].corners, [&](int corner) {
                    return new_corners.find(before.node_ids[corner]) >= 0;
                  }));
  }
  return replaced;
}

NodeCarrier::NodeCarrier(const io::Mesh& before, io::Mesh& now) : before_(before), now_(now) {}

void NodeCarrier::carry(io::Corners& corners, bool attached) {
  if (attached && by_id_.empty()) {
    for (int node = 0; node < std::ssize(now_.nodes); ++node) by_id_[now_.node_ids[node]] = node;
  }
  for (int& corner : corners) {
    const std::int64_t id = before_.node_ids[corner];
    if (const auto same = by_id_.find(id); attached && id >= 0 && same != by_id_.end()) {
      corner = same->second;
      continue;
    }
    const auto [entry, is_new] = carried_.emplace(corner, static_cast<int>(now_.nodes.size()));
    if (is_new) {
      now_.nodes.push_back(before_.nodes[corner]);
      now_.node_ids.push_back(attached ? id : -1);
    }
    corner = entry->second;
  }
}

}  // namespace neckline::forming
