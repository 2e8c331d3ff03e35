#include "forming/methods/classical/two_zone.h"

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {

Onset two_zone(const Specimen& specimen, double window_mm) {
  // Undeformed, from the centre of the core: both rectangles are equally long along the band.
  constexpr double kHalfLengthMm = 2, kInnerZoneMm = 1, kOuterZoneMm = 4;
  const double pitch_mm = specimen.pitch_mm();
  const auto zone = [&](double half_width_mm) {
    Region nodes =
        disc(specimen.final_increment, specimen.core.centre, std::hypot(kHalfLengthMm, half_width_mm) / pitch_mm);
    std::erase_if(nodes, [&](int node) {
      const Spot spot = specimen.final_increment.spot(node);
      return std::abs(specimen.core.along(spot)) * pitch_mm > kHalfLengthMm ||
             std::abs(specimen.core.across(spot)) * pitch_mm > half_width_mm;
    });
    return nodes;
  };
  const Region inner = zone(kInnerZoneMm);
  if (inner.empty()) return Onset::invalid("no point lies within its inner zone");
  const StrainPath small = strain_path(specimen.fields, inner),
                   large = strain_path(specimen.fields, zone(kOuterZoneMm));
  const Timeline::Span span = specimen.final_span(window_mm);
  Onset onset{.window = span.basis, .area = inner};
  for (int stage = span.first; stage <= specimen.last(); ++stage) {
    onset.series["stage"].push_back(stage);
    onset.series["inner_thinning"].push_back(small.thinning(stage));
    onset.series["outer_thinning"].push_back(large.thinning(stage));
  }
  onset.settle_at_knee(small, stats::isotonic(onset.series["outer_thinning"]), "inner_thinning");
  return onset;
}

}  // namespace neckline::forming
