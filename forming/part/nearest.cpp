#include "forming/part/nearest.h"

#include <nanoflann.hpp>

namespace neckline::forming {

struct Nearest::Tree {
  explicit Tree(std::vector<io::Point> given) : places(std::move(given)), index(3, *this) {}

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return places.size(); }
  [[nodiscard]] double kdtree_get_pt(std::size_t place, std::size_t axis) const { return places[place][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }

  std::vector<io::Point> places;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Tree>, Tree, 3> index;
};

Nearest::Nearest(std::vector<io::Point> places) : tree_(std::make_unique<Tree>(std::move(places))) {}
Nearest::~Nearest() = default;

std::span<std::uint32_t> Nearest::to(const io::Point& place, std::span<std::uint32_t> found) const {
  const std::array<double, 3> query{place[0], place[1], place[2]};
  std::vector<double> distances(found.size());
  return found.first(tree_->index.knnSearch(query.data(), found.size(), found.data(), distances.data()));
}

}  // namespace neckline::forming
