#include "forming/methods/classical/height_difference.h"

namespace neckline::forming {

Onset height_difference(const Specimen& specimen, double window_mm) {
  constexpr double kLeastDepthMm = 1e-3;
  const std::vector<Profile>& profiles = specimen.profiles();
  if (profiles.empty()) return Onset::invalid("the measured field does not reach the sheet beside the neck");
  if (!(profiles.back().depth_mm() > kLeastDepthMm))
    return Onset::invalid("the neck shows no depth; it needs positions in three dimensions");
  const Timeline::Span span = specimen.final_span(window_mm);
  Onset onset{.window = span.basis, .area = specimen.core.nodes};
  std::vector<double> time;
  for (const Profile& profile : profiles) {
    if (profile.stage < span.first) continue;
    time.push_back(specimen.time_axis()[profile.stage]);
    onset.series["stage"].push_back(profile.stage);
    onset.series["depth_mm"].push_back(profile.depth_mm());
  }
  onset.settle_at_knee(specimen.core_path, time, "depth_mm");
  return onset;
}

}  // namespace neckline::forming
