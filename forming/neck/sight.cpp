#include "forming/neck/sight.h"

#include <algorithm>

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {

std::optional<int> blind_from(const FieldSequence& fields, const Neck& neck, const OnsetRule& rule) {
  constexpr double kLeastHoleMm2 = 3, kLeastRimShare = 0.85, kMostOfAFlank = 0.4;
  constexpr std::size_t kLeastHoleNodes = 4;
  const double pitch_mm = fields.grid().pitch();
  // The outline wears away in most tests, and hides no neck that the rest does not show.
  constexpr double kOutlineMm = 1.4;
  Image inside = fields.filled(0)->major;
  for (int ring = 0; ring * pitch_mm < kOutlineMm; ++ring) inside = without_rim(inside);
  const Fields::Field last = fields.filled(fields.last());
  Image lost(inside.width, inside.height, 0);
  for (const int node : last->disturbed)
    lost[node] = std::isnan(last->major[node]) && !std::isnan(inside[node]) ? 1 : 0;
  const Image rate = blur(neck.final_increment, 0.6);

  std::optional<int> earliest;
  for (const Region& hole : parts_above(lost, 1)) {
    if (hole.size() < kLeastHoleNodes || static_cast<double>(hole.size()) * pitch_mm * pitch_mm < kLeastHoleMm2)
      break;
    Image within(lost.width, lost.height, 0);
    std::vector<float> since;
    for (const int node : hole) {
      within[node] = 1;
      since.push_back(static_cast<float>(fields.disturbed_from(node)));
    }
    const auto takes_flank = [&](int side) {
      const std::vector<Spot> spots = flank_spots(neck, rule, pitch_mm, side);
      const auto taken = std::ranges::count_if(spots, [&](Spot spot) { return sample(within, spot) > 0.5F; });
      return static_cast<double>(taken) > kMostOfAFlank * static_cast<double>(spots.size());
    };
    const bool on_neck =
        highest_over(rate, with_surroundings(rate, hole, 2)) >= kLeastRimShare * mean_over(rate, neck.core.nodes);
    if (on_neck || takes_flank(-1) || takes_flank(1))
      earliest = std::min(earliest.value_or(fields.last()), static_cast<int>(stats::median(std::move(since))));
  }
  return earliest;
}

}  // namespace neckline::forming
