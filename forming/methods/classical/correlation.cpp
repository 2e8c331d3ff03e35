#include "forming/methods/classical/correlation.h"

#include <algorithm>

#include "engine/base/text.h"
#include "stats/curves.h"

namespace neckline::forming {

Onset correlation(const Timeline& timeline, const StrainPath& path, double window_mm) {
  constexpr int kLeastPoints = 8;
  // Each derivative is that of a parabola through this share of the window on either side.
  constexpr double kSmoothingShare = 0.04;
  const Timeline::Span span = timeline.final_span(window_mm);
  std::vector<double> running, time, major;
  for (int stage = span.first; stage < std::ssize(timeline.time_axis()); ++stage) {
    if (timeline.rests_before(stage)) continue;
    running.push_back(stage);
    time.push_back(timeline.time_axis()[stage]);
    major.push_back(path.major[stage]);
  }
  const int end = static_cast<int>(time.size());
  const double reach = kSmoothingShare * (timeline.time_axis().back() - timeline.time_axis()[span.first]);
  Onset onset{.window = span.basis};
  std::vector<double> moments, accelerations, stages;
  for (int i = 1; i + 1 < end; ++i) {
    int side = 1;
    while (i - side > 0 && i + side + 1 < end && time[i + side + 1] - time[i - side - 1] <= 2 * reach) ++side;
    const double bend = stats::fit_parabola(std::span(time).subspan(i - side, 2 * side + 1),
                                            std::span(major).subspan(i - side, 2 * side + 1))
                            .a;
    if (!std::isfinite(bend)) continue;
    moments.push_back(time[i]);
    accelerations.push_back(2 * bend);
    stages.push_back(running[i]);
  }
  if (std::ssize(moments) < kLeastPoints) {
    onset.reason = text("its window holds {} second derivatives; {} are needed", moments.size(), kLeastPoints);
    return onset;
  }
  // Over a few points, chance alone gives a high coefficient.
  std::vector<double>& coefficients = onset.series["coefficient"];
  for (std::size_t count = std::max<std::size_t>(kLeastPoints - 2, moments.size() / 3); count <= moments.size();
       ++count) {
    const double coefficient =
        stats::correlation(std::span(moments).first(count), std::span(accelerations).first(count));
    coefficients.push_back(std::isnan(coefficient) ? 0 : coefficient);
    onset.series["stage"].push_back(stages[count - 1]);
  }
  const auto peak = std::ranges::max_element(coefficients);
  if (peak == coefficients.begin() || peak + 1 == coefficients.end() || !(*peak > 0)) {
    onset.reason = "the correlation coefficient has no peak within the window";
  } else {
    onset.settle(path, onset.series["stage"][peak - coefficients.begin()]);
  }
  return onset;
}

}  // namespace neckline::forming
