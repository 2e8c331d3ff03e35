#include "forming/specimen/failure_place.h"

#include "engine/base/text.h"
#include "forming/field/region.h"

namespace neckline::forming {

std::string off_the_apex(const Specimen& specimen) {
  constexpr double kMostShare = 0.15;
  // On a sphere, the slope gives the distance from the apex as a share of the diameter, whatever that is.
  const double share = std::sin(specimen.orientation.tilt_rad) / 2;
  if (!(share > kMostShare)) return {};
  const std::vector<Profile> last = neck_profiles(specimen.fields, specimen.core, specimen.last(), 2);
  if (last.empty() || !last.back().curved()) return {};
  return text("it fails {:.0f} % of the punch's diameter from the apex, and {:.0f} % is the limit", 100 * share,
              100 * kMostShare);
}

std::string at_the_edge(const Specimen& specimen) {
  constexpr double kEdgeMm = 2.5, kInwardMm = 6, kLeastInwardShare = 0.25;
  const Image& rate = specimen.final_increment;
  const double pitch = specimen.pitch_mm();
  const auto along = [&](double mm) { return specimen.core.beside(mm / pitch, 0); };
  for (const int side : {-1, 1}) {
    // A neck that merely reaches the edge thins just as fast further in.
    const Region inward = disc(rate, along(-side * kInwardMm), 2 / pitch);
    if (std::isnan(sample(rate, along(side * (kEdgeMm + pitch)))) &&
        highest_over(rate, inward) < kLeastInwardShare * mean_over(rate, specimen.core.nodes))
      return "it fails at the edge of the specimen, or of the measured field";
  }
  return {};
}

}  // namespace neckline::forming
