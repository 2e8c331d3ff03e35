#pragma once

// Fits to a series of points. None of them takes NaN.

#include <cmath>
#include <span>

namespace neckline::stats {

/// a x² + b x + c.
struct Parabola {
  double a = NAN, b = NAN, c = NAN;

  [[nodiscard]] double at(double x) const { return (a * x + b) * x + c; }
  [[nodiscard]] double vertex() const { return -b / (2 * a); }
};

/// Least squares, with `weights` on the squared residuals if there are any. NaN for fewer than three points.
Parabola fit_parabola(std::span<const double> x, std::span<const double> y, std::span<const double> weights = {});

/// Pearson's coefficient.
double correlation(std::span<const double> x, std::span<const double> y);

inline constexpr std::size_t kLeastPerLine = 3;

/// Where two lines, fitted at the split of least error, meet. NaN unless the second is the steeper and they meet
/// within the data.
double knee_of(std::span<const double> x, std::span<const double> y);

/// The mean of where they meet over all splits, each weighted by its likelihood. Where noise leaves two splits
/// about equally good, it does not leap from one to the other. NaN if no likely split has a knee.
double mean_knee_of(std::span<const double> x, std::span<const double> y);

}  // namespace neckline::stats
