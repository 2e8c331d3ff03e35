#include "forming/specimen/thinning_rates.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "io/dic/point_table.h"
#include "io/history_faults.h"

namespace neckline::forming {
namespace {

constexpr double kOutlierDeviations = 3;
constexpr std::size_t kTrendSteps = 6;

/// The range of rates that is expected for step `i`, from the steps before it.
struct RateRange {
  double least, likely, most;
};

/// Fits an exponential trend, which a neck's rates follow over a few steps. The fit uses medians, after Theil and
/// Sen. Returns the trend's rates at steps `i` - 1 and `i`.
std::array<double, 2> rate_trend(const ThinningRates& rates, std::size_t i) {
  constexpr double kLeastRate = 1e-12;
  const auto logarithm = [&](std::size_t j) {
    return std::log(std::max({rates.rate[j], rates.noise[j], kLeastRate}));
  };
  std::vector<double> slopes, levels;
  for (std::size_t j = i - kTrendSteps; j < i; ++j) {
    for (std::size_t k = j + 1; k < i; ++k)
      slopes.push_back((logarithm(k) - logarithm(j)) / (rates.time[k] - rates.time[j]));
  }
  const double growth = std::max(io::median_of(slopes), 0.0);
  for (std::size_t j = i - kTrendSteps; j < i; ++j)
    levels.push_back(logarithm(j) + growth * (rates.time[i] - rates.time[j]));
  const double likely = std::exp(io::median_of(levels));
  return {likely * std::exp(growth * (rates.time[i - 1] - rates.time[i])), likely};
}

RateRange expected_rate(const ThinningRates& rates, std::size_t i) {
  constexpr double kLeastPlay = 0.1;
  const auto [earlier, likely] = rate_trend(rates, i);
  const double play = std::max(kLeastPlay * likely, likely - earlier) + kOutlierDeviations * rates.noise[i];
  // If stages lie far apart, a rate that is growing already may grow even faster. It may also level off.
  const auto sure_growth = [&](std::size_t j) {
    return std::fmax((rates.rate[j] - rates.noise[j]) / (std::abs(rates.rate[j - 1]) + rates.noise[j - 1]), 0);
  };
  const double previous = rates.rate[i - 1];
  const double growth = std::min(sure_growth(i - 1), std::pow(sure_growth(i - 2), 2));
  const double running_away = growth > 1 ? previous * growth * growth : 0;
  return {std::min(likely, previous) - play, likely, std::max(likely, running_away) + play};
}

}  // namespace

ThinningRates::ThinningRates(const Timeline& timeline, const StrainPath& path, int first) {
  const std::vector<double>& axis = timeline.time_axis();
  std::vector<double> moments{axis[first]}, thinning{path.thinning(first)}, durations;
  for (int from = first; from + 1 < std::ssize(axis); ++from) {
    const double duration = axis[from + 1] - axis[from];
    if (duration <= 0 || timeline.rests_before(from + 1)) continue;
    stage.push_back(from + 0.5);
    time.push_back(axis[from] + duration / 2);
    rate.push_back((path.thinning(from + 1) - path.thinning(from)) / duration);
    durations.push_back(duration);
    moments.push_back(axis[from + 1]);
    thinning.push_back(path.thinning(from + 1));
  }
  const double scatter = io::scatter_of(moments, thinning);
  for (const double duration : durations) noise.push_back(std::numbers::sqrt2 * scatter / duration);
}

void ThinningRates::replace_outliers() {
  const std::vector<double> measured = rate;
  const auto count = std::ssize(measured);
  for (std::ptrdiff_t i = 1; i + 1 < count; ++i) {
    const auto side = std::min<std::ptrdiff_t>({2, i, count - 1 - i});
    const double median = io::median_of({measured.begin() + i - side, measured.begin() + i + side + 1});
    if (std::abs(measured[i] - median) > kOutlierDeviations * noise[i]) rate[i] = median;
  }
  if (rate.size() <= kTrendSteps) return;
  const RateRange range = expected_rate(*this, rate.size() - 1);
  if (rate.back() < range.least || rate.back() > range.most) rate.back() = range.likely;
}

int ThinningRates::jumping_steps() const {
  constexpr std::size_t kMostJumpingSteps = 2;
  const std::size_t count = rate.size();
  if (count < kTrendSteps + kMostJumpingSteps) return 0;
  // No trend reaches across missing rows.
  const auto follows_gap = [&](std::size_t i) { return time[i] - time[i - 1] > 2 * (time[i - 1] - time[i - 2]); };
  if (follows_gap(count - 1) || follows_gap(count - 2)) return 0;
  ThinningRates steady = *this;
  steady.replace_outliers();
  const std::size_t first = count - kMostJumpingSteps;
  const RateRange range = expected_rate(steady, first);
  const bool last_is_off = steady.rate.back() != rate.back();
  if (last_is_off && rate[first] > range.most + range.likely / 2) return kMostJumpingSteps;
  // If there are two jumps, the first would make the second look normal.
  if (std::min(rate[first], rate.back()) > range.most + range.likely) return kMostJumpingSteps;
  return last_is_off ? 1 : 0;
}

}  // namespace neckline::forming
