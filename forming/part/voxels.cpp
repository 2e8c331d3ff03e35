#include "forming/part/voxels.h"

#include <utility>

#include "io/part/id_index.h"

namespace neckline::forming {

Voxels::Voxels(int places, const std::function<io::Point(int)>& place_of, int most) : group(places, -1) {
  std::array<double, 3> low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, size{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (int i = 0; i < places; ++i) {
    const io::Point place = place_of(i);
    if (io::is_lost(place)) continue;
    group[i] = groups++;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min<double>(low[axis], place[axis]);
      size[axis] = std::max<double>(size[axis], place[axis]);
    }
  }
  if (groups <= most) return;
  for (int axis = 0; axis < 3; ++axis) size[axis] -= low[axis];
  // A sheet has about the area of half its box. Each index of a cube must fit into 21 bits.
  constexpr double kRoom = 1.5, kMostCubes = 1 << 20;
  const double area = size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  double pitch = std::max({std::sqrt(kRoom * area / most), std::ranges::max(size) / kMostCubes, 1e-30});
  for (;; pitch *= std::sqrt(kRoom * groups / most)) {
    io::IdIndex cubes;
    std::uint64_t last_key = -1;
    int last = -1;
    for (int i = 0; i < places; ++i) {
      if (group[i] < 0) continue;
      const io::Point place = place_of(i);
      std::uint64_t key = 0;
      for (int axis = 0; axis < 3; ++axis)
        key = key << 21U | static_cast<std::uint32_t>((place[axis] - low[axis]) / pitch);
      if (std::exchange(last_key, key) != key) last = cubes.find(key);
      if (last < 0) last = cubes.add(key);
      group[i] = last;
    }
    groups = cubes.size();
    if (groups <= most) return;
  }
}

}  // namespace neckline::forming
