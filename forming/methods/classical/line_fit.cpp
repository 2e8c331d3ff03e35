#include "forming/methods/classical/line_fit.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/region.h"
#include "forming/specimen/thinning_rates.h"
#include "stats/curves.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The zone thins, just before the crack, at this share or more of the mean of the five highest rates.
constexpr double kZoneShare = 0.55;

Onset with_rates(const Timeline::Span& span, const ThinningRates& rates) {
  return {.window = span.basis, .series = {{"stage", rates.stage}, {"thinning_rate", rates.rate}}};
}

/// One point is far noisier than a zone's mean, and no neighbour shows when it is mismatched.
Onset fit_one_point(const NeckHistory& history, double window_mm) {
  const Timeline::Span span = history.final_span(window_mm);
  ThinningRates rates(history, history.core_path, span.first);
  rates.replace_outliers();
  Onset onset = with_rates(span, rates);
  if (const double knee = stats::mean_knee_of(rates.time, rates.rate); std::isnan(knee)) {
    // This call only sets the reason why there is no onset.
    onset.settle_at_knee(history.core_path, rates.time, "thinning_rate");
  } else {
    onset.settle(history.core_path, stats::interpolate(rates.stage, stats::index_reaching(rates.time, knee)));
  }
  return onset;
}

/// Why the fit cannot be trusted, if rows are missing over half of the neck's strain.
std::string why_blind(const NeckHistory& history, const Limit& limit) {
  constexpr double kLeastGapSteps = 3;
  const std::vector<double>&monotone_major = history.monotone_major, &time = history.time_axis();
  for (int stage = std::max(static_cast<int>(limit.stage), 2); stage < std::ssize(monotone_major); ++stage) {
    const double growth = monotone_major[stage] - monotone_major[stage - 1];
    const bool gap = time[stage] - time[stage - 1] > kLeastGapSteps * (time[stage - 1] - time[stage - 2]);
    if (gap && !history.rests_before(stage - 1) && growth > (monotone_major.back() - limit.major) / 2)
      return text(
          "rows are missing or false before stage {}, while major strain grows by {:.3f}; that hides the neck",
          stage, growth);
  }
  return {};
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
  const StrainPath path = strain_path(specimen.fields, zone);
  const Timeline::Span span = specimen.final_span(window_mm);
  const ThinningRates rates(specimen, path, span.first);
  Onset onset = with_rates(span, rates);
  onset.settle_at_knee(path, rates.time, "thinning_rate");
  onset.area = std::move(zone);
  return onset;
}

Onset line_fit(const NeckHistory& history, double window_mm) {
  Onset onset = fit_one_point(history, window_mm);
  if (onset.status != Status::necked) return onset;
  if (std::string why = why_blind(history, onset.limit); !why.empty()) return Onset::invalid(std::move(why));
  // The steep line depends on a few stages, whatever the window, and it is chance which stage is the last.
  onset.widen_for({fit_one_point(history.without_last(1), window_mm)});
  return onset;
}

}  // namespace neckline::forming
