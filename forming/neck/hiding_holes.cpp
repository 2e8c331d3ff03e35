#include "forming/neck/hiding_holes.h"

#include <algorithm>

#include "forming/field/holes.h"
#include "forming/field/region.h"
#include "forming/field/thresholds.h"

namespace neckline::forming {

std::vector<Region> holes_hiding(const Neck& neck, const Fields& fields, const OnsetRule& rule) {
  const double pitch_mm = fields.grid().pitch();
  const Fields::Field last = fields.filled(fields.last());
  Region lost = last->disturbed;
  std::erase_if(lost, [&](int node) { return !std::isnan(last->major[node]); });
  if (lost.size() < least_hole_nodes(pitch_mm)) return {};
  // Most tests lose points along the outline. That hides no neck that the rest of the field does not show.
  Image inside = fields.filled(0)->major;
  for (int ring = 0; ring * pitch_mm < kOutlineMm; ++ring) inside = without_rim(inside);
  std::erase_if(lost, [&](int node) { return std::isnan(inside[node]); });

  const Image rate = blur(neck.final_increment, kNoiseBlurNodes);
  std::vector<Region> holes = parts_of(lost, inside, least_hole_nodes(pitch_mm));
  std::erase_if(holes, [&](const Region& hole) {
    Image within(inside.width, inside.height, 0);
    for (const int node : hole) within[node] = 1;
    const auto covers_flank = [&](int side) {
      const std::vector<Spot> spots = flank_spots(neck, rule, pitch_mm, side);
      const auto covered = std::ranges::count_if(spots, [&](Spot spot) { return 2 * sample(within, spot) > 1; });
      return static_cast<double>(covered) > kLostShare * static_cast<double>(spots.size());
    };
    const bool on_neck =
        highest_over(rate, with_surroundings(rate, hole, 2)) >= kRimShare * mean_over(rate, neck.core.nodes);
    return !on_neck && !covers_flank(-1) && !covers_flank(1);
  });
  return holes;
}

}  // namespace neckline::forming
