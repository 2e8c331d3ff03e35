#pragma once

// Small descriptive statistics. NaN marks a missing value and is left out; with nothing left, the answer is NaN.

#include <array>
#include <span>
#include <vector>

namespace neckline::stats {

/// Interpolates linearly between ranks. `percent` runs from 0 to 100.
float percentile(std::vector<float> values, double percent);
float median(std::vector<float> values);
/// The standard deviation of normal noise about zero, from the median of its sizes, so that outliers hardly count.
double robust_deviation(std::vector<float> values);
/// The least and the highest.
std::array<float, 2> extremes_of(std::span<const float> values);
double mean(std::span<const double> values);
/// With n - 1 in the divisor.
double standard_deviation(std::span<const double> values);

struct Line {
  double slope = 0, intercept = 0;
  /// Sum of squared residuals.
  double error = 0;
};

/// Least squares. Needs two different x, and no NaN.
Line fit_line(std::span<const double> x, std::span<const double> y);

/// The never-falling sequence nearest to `values` in least squares (pool adjacent violators). Needs no NaN.
std::vector<double> isotonic(std::span<const double> values);

/// `values` at a fractional index, clamped to the ends.
double interpolate(std::span<const double> values, double index);
/// The fractional index at which never-falling `values` first reach `level`, clamped to the ends.
double index_reaching(std::span<const double> values, double level);

}  // namespace neckline::stats
