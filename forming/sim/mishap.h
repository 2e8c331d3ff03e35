#pragma once

// Faults of a recording, at a random place, size and time. docs/simulation.md lists the ranges.

#include "forming/sim/virtual_dic.h"

namespace neckline::forming {

enum class Mishap : std::uint8_t {
  glare,
  flake,
  slip,
  outliers,
  darkness,
  wall,
  slow,
  smoothed,
  knock,
  frozen,
  tear
};
inline constexpr auto kMishapNames = std::to_array(
    {"glare", "flake", "slip", "outliers", "darkness", "wall", "slow", "smoothed", "knock", "frozen", "tear"});

/// One, or in a quarter of the draws two different ones.
std::vector<Mishap> draw_mishaps(Random& random);

/// What `VirtualDic(surface, camera, noise)` records, with the mishaps added.
std::shared_ptr<const io::StageSource> damaged_recording(const std::shared_ptr<const io::StageSource>& surface,
                                                         Camera camera, Random noise,
                                                         const std::vector<Mishap>& mishaps, Random random);

}  // namespace neckline::forming
