#include "stats/summary.h"

#include <algorithm>
#include <cmath>

#include "stats/percentile_kernel.h"

namespace neckline::stats {

float percentile(std::vector<float> values, double percent) {
  static PercentileKernel* const kernel = percentile_kernel(best_instruction_set());
  return kernel(values, percent);
}

float median(std::vector<float> values) { return percentile(std::move(values), 50); }

std::array<float, 2> extremes_of(std::span<const float> values) {
  // Several at once, since each comparison would wait for the last. In this order of arguments, NaN is passed over.
  constexpr std::size_t kTogether = 16;
  std::array<float, kTogether> least{}, highest{};
  least.fill(INFINITY);
  highest.fill(-INFINITY);
  const auto take = [&](std::size_t lane, float value) {
    least[lane] = std::min(least[lane], value);
    highest[lane] = std::max(highest[lane], value);
  };
  for (; values.size() >= kTogether; values = values.subspan(kTogether)) {
    // Unrolled, it would not become vectors.
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < kTogether; ++lane) take(lane, values[lane]);
  }
  for (const float value : values) take(0, value);
  const std::array extremes{std::ranges::min(least), std::ranges::max(highest)};
  return extremes[0] <= extremes[1] ? extremes : std::array{NAN, NAN};
}

double robust_deviation(std::vector<float> values) {
  constexpr double kDeviationPerMedian = 1.4826;
  for (float& value : values) value = std::abs(value);
  return kDeviationPerMedian * median(std::move(values));
}

double mean(std::span<const double> values) {
  double sum = 0;
  int count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return count > 0 ? sum / count : NAN;
}

double standard_deviation(std::span<const double> values) {
  const double centre = mean(values);
  double sum = 0;
  int count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += (value - centre) * (value - centre);
    ++count;
  }
  return count > 1 ? std::sqrt(sum / (count - 1)) : NAN;
}

Line fit_line(std::span<const double> x, std::span<const double> y) {
  const double mean_x = mean(x);
  const double mean_y = mean(y);
  double xx = 0, xy = 0, yy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xx += (x[i] - mean_x) * (x[i] - mean_x);
    xy += (x[i] - mean_x) * (y[i] - mean_y);
    yy += (y[i] - mean_y) * (y[i] - mean_y);
  }
  const double slope = xy / xx;
  return {.slope = slope, .intercept = mean_y - slope * mean_x, .error = yy - slope * xy};
}

std::vector<double> isotonic(std::span<const double> values) {
  struct Pool {
    double mean;
    int count;
  };
  std::vector<Pool> pools;
  for (const double value : values) {
    Pool pool{value, 1};
    for (; !pools.empty() && pools.back().mean > pool.mean; pools.pop_back()) {
      const int count = pool.count + pools.back().count;
      pool = {(pool.mean * pool.count + pools.back().mean * pools.back().count) / count, count};
    }
    pools.push_back(pool);
  }
  std::vector<double> fitted;
  for (const Pool& pool : pools) fitted.insert(fitted.end(), pool.count, pool.mean);
  return fitted;
}

double interpolate(std::span<const double> values, double index) {
  if (values.empty() || std::isnan(index)) return NAN;
  const double clamped = std::clamp(index, 0.0, static_cast<double>(values.size() - 1));
  const auto below = static_cast<std::size_t>(clamped);
  const double share = clamped - static_cast<double>(below);
  return share > 0 ? std::lerp(values[below], values[below + 1], share) : values[below];
}

double index_reaching(std::span<const double> values, double level) {
  const auto above = std::ranges::lower_bound(values, level);
  if (above == values.begin()) return 0;
  if (above == values.end()) return static_cast<double>(values.size() - 1);
  return static_cast<double>(above - values.begin()) - (*above - level) / (*above - *(above - 1));
}

}  // namespace neckline::stats
