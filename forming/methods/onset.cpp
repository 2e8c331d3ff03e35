#include "forming/methods/onset.h"

#include <algorithm>

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// Growth of major strain between two stages beyond which the onset cannot be placed between them.
constexpr double kWidestGap = 0.15;
/// A limit that cannot be found again after a small change counts as having moved by this share.
constexpr double kMovedIfLost = 0.2;
/// No DIC system measures a neck's strain more accurately, however many stages it records.
constexpr double kLeastUncertainty = 0.002;

}  // namespace

std::string_view name_of(Status status) {
  if (status == Status::necked) return "necked";
  return status == Status::no_neck ? "no_neck" : "invalid";
}

Limit limit_at(const StrainPath& path, double stage) {
  return {stage, stats::interpolate(path.major, stage), stats::interpolate(path.minor, stage)};
}

void Onset::settle(const StrainPath& path, double stage) {
  const double gap =
      stats::interpolate(path.major, std::ceil(stage)) - stats::interpolate(path.major, std::floor(stage));
  if (gap <= kWidestGap) {
    status = Status::necked;
    limit = limit_at(path, stage);
    // The standard deviation of a moment that may lie anywhere within one step.
    const auto step_around =
        stats::interpolate(path.major, stage + 0.5) - stats::interpolate(path.major, stage - 0.5);
    uncertainty = std::abs(step_around) / std::sqrt(12);
  } else {
    status = Status::invalid;
    reason = text(
        "the onset falls between stages {:.0f} and {:.0f}, over which major strain grows by {:.2f}; record "
        "faster or start earlier",
        std::floor(stage), std::ceil(stage), gap);
  }
}

void Onset::settle_at_knee(const StrainPath& path, std::span<const double> x, const std::string& name) {
  if (x.size() < 2 * stats::kLeastPerLine) {
    reason = text("its window holds {} values; two lines need {}", x.size(), 2 * stats::kLeastPerLine);
  } else if (const double knee = stats::knee_of(x, series.at(name)); std::isnan(knee)) {
    reason = "the two fitted lines show no bend within the window";
  } else {
    settle(path, stats::interpolate(series.at("stage"), stats::index_reaching(x, knee)));
  }
}

void Onset::widen_for(std::initializer_list<Onset> variants) {
  double change = kLeastUncertainty;
  for (const Onset& variant : variants) {
    change = std::max(change, variant.status == Status::necked ? std::abs(variant.limit.major - limit.major)
                                                               : kMovedIfLost * limit.major);
  }
  uncertainty = std::hypot(uncertainty, change);
}

Onset with_window_uncertainty(const std::function<Onset(double)>& method) {
  Onset onset = method(1);
  if (onset.status == Status::necked) onset.widen_for({method(0.5), method(2)});
  return onset;
}

double final_run_start(std::span<const double> values, double level) {
  std::size_t first = values.size();
  while (first > 0 && values[first - 1] >= level) --first;
  if (first == values.size()) return NAN;
  if (first == 0) return 0;
  return static_cast<double>(first) - (values[first] - level) / (values[first] - values[first - 1]);
}

}  // namespace neckline::forming
