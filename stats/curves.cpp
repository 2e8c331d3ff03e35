#include "stats/curves.h"

#include <Eigen/LU>
#include <algorithm>

#include "stats/summary.h"

namespace neckline::stats {
namespace {

struct TwoLines {
  double error, knee;
};

std::vector<TwoLines> all_splits(std::span<const double> x, std::span<const double> y) {
  std::vector<TwoLines> fits;
  for (std::size_t split = kLeastPerLine; split + kLeastPerLine <= x.size(); ++split) {
    const Line stable = fit_line(x.first(split), y.first(split));
    const Line unstable = fit_line(x.subspan(split), y.subspan(split));
    const double error = stable.error + unstable.error;
    const double knee = (stable.intercept - unstable.intercept) / (unstable.slope - stable.slope);
    const bool bends_up = unstable.slope > std::max(stable.slope, 0.0) && knee > x.front() && knee < x.back();
    if (std::isfinite(error)) fits.push_back({error, bends_up ? knee : NAN});
  }
  return fits;
}

}  // namespace

Parabola fit_parabola(std::span<const double> x, std::span<const double> y, std::span<const double> weights) {
  if (x.size() < 3) return {};
  const double centre = mean(x);
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  Eigen::Vector3d sums = Eigen::Vector3d::Zero();
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Eigen::Vector3d terms(std::pow(x[i] - centre, 2), x[i] - centre, 1);
    const double weight = weights.empty() ? 1 : weights[i];
    moments += weight * terms * terms.transpose();
    sums += weight * y[i] * terms;
  }
  const Eigen::Vector3d fit = moments.inverse() * sums;
  return {fit[0], fit[1] - 2 * fit[0] * centre, (fit[0] * centre - fit[1]) * centre + fit[2]};
}

double correlation(std::span<const double> x, std::span<const double> y) {
  return fit_line(x, y).slope * standard_deviation(x) / standard_deviation(y);
}

double knee_of(std::span<const double> x, std::span<const double> y) {
  const std::vector<TwoLines> fits = all_splits(x, y);
  return fits.empty() ? NAN : std::ranges::min(fits, {}, &TwoLines::error).knee;
}

double mean_knee_of(std::span<const double> x, std::span<const double> y) {
  constexpr double kLeastWeight = 0.05, kParameters = 4;
  const std::vector<TwoLines> fits = all_splits(x, y);
  if (fits.empty()) return NAN;
  const TwoLines best = std::ranges::min(fits, {}, &TwoLines::error);
  const double variance = best.error / (static_cast<double>(x.size()) - kParameters);
  if (!(variance > 0)) return best.knee;
  double sum = 0, total = 0;
  for (const auto [error, knee] : fits) {
    if (std::isnan(knee)) continue;
    const double weight = std::exp((best.error - error) / (2 * variance));
    sum += weight * knee;
    total += weight;
  }
  return total >= kLeastWeight ? sum / total : NAN;
}

}  // namespace neckline::stats
