#pragma once

// A solver may refine its mesh between two steps. Ids then do not last, and an element that is gone has either been
// replaced or deleted.

#include "forming/part/part.h"

namespace neckline::forming {

/// An element is the same one in two steps if its id and the ids of its nodes are. The mesh must have node ids.
std::uint64_t key_in_mesh(const io::PartRow& row, const io::Mesh& mesh);

/// For each of the first points, which were there `before`: whether new elements have taken its place. `seen` says
/// which of them the mesh has `now`, and the points after those are new.
std::vector<bool> replaced_elements(const std::vector<Part::Point>& points, const std::vector<bool>& seen,
                                    const io::Mesh& before, const io::Mesh& now);

/// Gives a new mesh the nodes of elements that it no longer has, so that they can still be shown.
class NodeCarrier {
 public:
  NodeCarrier(const io::Mesh& before, io::Mesh& now);

  /// An element that stays `attached` uses those of its nodes that the new mesh has too.
  void carry(io::Corners& corners, bool attached);

 private:
  const io::Mesh& before_;
  io::Mesh& now_;
  std::unordered_map<std::int64_t, int> by_id_;
  std::unordered_map<int, int> carried_;
};

}  // namespace neckline::forming
