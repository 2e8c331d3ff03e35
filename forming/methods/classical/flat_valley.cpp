#include "forming/methods/classical/flat_valley.h"

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::forming {

Onset flat_valley(const Specimen& specimen, double half_width_mm) {
  const std::vector<Profile>& profiles = specimen.profiles();
  if (profiles.empty()) return Onset::invalid("the measured field does not reach the sheet beside the neck");
  if (!profiles.back().curved() || !(profiles.front().dome().a < 0))
    return Onset::invalid("it needs a curved surface, as on a Nakajima punch");
  Onset onset{.window = text("{} mm to either side of the neck", half_width_mm), .area = specimen.core.nodes};
  std::vector<double>&stages = onset.series["stage"], &curvatures = onset.series["curvature_per_mm"];
  for (const Profile& profile : profiles) {
    const double curvature = 2 * profile.parabola(0, half_width_mm).a;
    if (std::isnan(curvature)) continue;
    stages.push_back(profile.stage);
    curvatures.push_back(curvature);
  }
  const double flat = final_run_start(curvatures, 0);
  if (flat > 0) {
    onset.settle(specimen.core_path, stats::interpolate(stages, flat));
  } else {
    onset.reason =
        flat == 0 ? "the valley is there from the start of its window" : "the surface stays convex to the end";
  }
  return onset;
}

}  // namespace neckline::forming
