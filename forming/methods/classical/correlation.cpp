#include "forming/methods/classical/correlation.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "stats/curves.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kLeastPoints = 8;
/// Each derivative comes from a parabola over one of these shares of the window on either side. Noise keeps the
/// coefficient low until the neck is well developed, which delays its peak. Smoothing makes the peak earlier. So
/// the least smoothing that gives a clear peak is used.
constexpr std::array kSmoothingShares{0.045, 0.065, 0.1, 0.15};
constexpr double kClearPeak = 0.7, kLeastPeak = 0.5;

/// The stages in which the test runs.
struct RunningStages {
  std::vector<double> stage, time, major;
};

struct Regression {
  /// For each range, by the stage at which it ends.
  std::vector<double> stage, coefficient;
  double peak = 0, peak_stage = NAN;
};

/// Twice the leading coefficient of a parabola through the stages within `reach` of time, and at least the
/// neighbours.
double acceleration_at(const RunningStages& running, int i, double reach) {
  const std::vector<double>& time = running.time;
  // The last stages' parabolas are so short that their noise could pass for the greatest acceleration.
  if (time.back() - time[i] < reach / 2) return NAN;
  int side = 1;
  while (i - side > 0 && i + side + 1 < std::ssize(time) && time[i + side + 1] - time[i - side - 1] <= 2 * reach)
    ++side;
  const int first = i - side;
  int last = i + side;
  // Just after the start of a recording, or a gap in it, later stages make up for the earlier ones.
  while (time.back() - time[i] > 2 * reach && last + 1 < std::ssize(time) &&
         time[last + 1] - time[first] <= 2 * reach)
    ++last;
  return 2 * stats::fit_parabola(std::span(time).subspan(first, last + 1 - first),
                                 std::span(running.major).subspan(first, last + 1 - first))
                 .a;
}

/// Over the stages from `first` on. Those before it only serve the smoothing.
Regression regress(const RunningStages& running, int first, double reach) {
  std::vector<double> stages, moments, accelerations;
  for (int i = std::max(first, 1); i + 1 < std::ssize(running.time); ++i) {
    const double acceleration = acceleration_at(running, i, reach);
    if (!std::isfinite(acceleration)) continue;
    stages.push_back(running.stage[i]);
    moments.push_back(running.time[i]);
    accelerations.push_back(acceleration);
  }
  Regression regression;
  if (std::ssize(moments) < kLeastPoints) return regression;
  // Over a few points, chance alone gives a high coefficient.
  const std::size_t fewest = std::max<std::size_t>(kLeastPoints - 2, moments.size() / 3);
  for (std::size_t count = fewest; count <= moments.size(); ++count) {
    const double coefficient =
        stats::correlation(std::span(moments).first(count), std::span(accelerations).first(count));
    regression.coefficient.push_back(std::isnan(coefficient) ? 0 : coefficient);
    regression.stage.push_back(stages[count - 1]);
  }
  // The peak must lie on the last rise of the acceleration; earlier peaks are chance. Also, a developed neck is
  // narrower than the point spacing, so its measured acceleration levels off and the coefficient rises again.
  const std::span late = std::span(accelerations).last(regression.stage.size());
  const std::vector<double>& r = regression.coefficient;
  for (std::ptrdiff_t i = std::ranges::max_element(late) - late.begin() - 1; i > 0; --i) {
    if (late[i] < stats::mean(std::span(accelerations).first(fewest + i))) break;
    if (r[i] >= r[i - 1] && r[i] > r[i + 1] && r[i] > regression.peak) {
      regression.peak = r[i];
      regression.peak_stage = regression.stage[i];
    }
  }
  return regression;
}

}  // namespace

Onset correlation(const Timeline& timeline, const StrainPath& path, double window_mm) {
  const Timeline::Span span = timeline.final_span(window_mm);
  const std::vector<double>& axis = timeline.time_axis();
  RunningStages running;
  for (int stage = 0; stage < std::ssize(axis); ++stage) {
    if (timeline.rests_before(stage)) continue;
    running.stage.push_back(stage);
    running.time.push_back(axis[stage]);
    running.major.push_back(path.major[stage]);
  }
  const auto first = static_cast<int>(std::ranges::lower_bound(running.stage, span.first) - running.stage.begin());
  Regression best;
  for (const double share : kSmoothingShares) {
    Regression regression = regress(running, first, share * (axis.back() - axis[span.first]));
    if (regression.peak >= best.peak) best = std::move(regression);
    if (best.peak >= kClearPeak) break;
  }
  Onset onset{.window = span.basis};
  if (best.stage.empty()) {
    onset.reason = text("its window holds fewer than {} second derivatives", kLeastPoints);
    return onset;
  }
  onset.series = {{"stage", best.stage}, {"coefficient", best.coefficient}};
  if (best.peak >= kLeastPeak) {
    onset.settle(path, best.peak_stage);
  } else {
    onset.reason = text("the correlation coefficient has no peak above {} within the window", kLeastPeak);
  }
  return onset;
}

}  // namespace neckline::forming
