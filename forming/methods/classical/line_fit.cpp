#include "forming/methods/classical/line_fit.h"

#include <algorithm>

#include "forming/field/region.h"

namespace neckline::forming {
namespace {

/// The zone thins, just before the crack, at this share or more of the mean of the five highest rates.
constexpr double kZoneShare = 0.55;

Onset fit_lines(const Timeline& timeline, const StrainPath& path, double window_mm) {
  const Timeline::Span span = timeline.final_span(window_mm);
  const std::vector<double>& time = timeline.time_axis();
  Onset onset{.window = span.basis};
  std::vector<double> middles;
  std::vector<double>& rates = onset.series["thinning_rate"];
  for (int stage = span.first; stage + 1 < std::ssize(time); ++stage) {
    const double duration = time[stage + 1] - time[stage];
    if (duration <= 0) continue;
    onset.series["stage"].push_back(stage + 0.5);
    middles.push_back(time[stage] + duration / 2);
    rates.push_back((path.thinning(stage + 1) - path.thinning(stage)) / duration);
  }
  onset.settle_at_knee(path, middles, "thinning_rate");
  return onset;
}

}  // namespace

Region necking_zone(const Specimen& specimen) {
  constexpr int kHighest = 5;
  // The five highest are taken in the core, where no outlier elsewhere can be among them.
  const Image& rate = specimen.final_increment;
  Region highest = specimen.core.nodes;
  std::ranges::sort(highest, std::greater<>(), [&](int node) { return rate[node]; });
  highest.resize(std::min<std::size_t>(kHighest, highest.size()));
  return part_overlapping(parts_above(rate, static_cast<float>(kZoneShare * mean_over(rate, highest))),
                          specimen.core.nodes);
}

Onset line_fit(const Specimen& specimen, double window_mm) {
  Region zone = necking_zone(specimen);
  Onset onset = fit_lines(specimen, strain_path(specimen.fields, zone), window_mm);
  onset.area = std::move(zone);
  return onset;
}

Onset line_fit(const NeckHistory& history, double window_mm) {
  return fit_lines(history, history.core_path, window_mm);
}

}  // namespace neckline::forming
