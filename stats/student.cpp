#include "stats/student.h"

#include <cmath>
#include <numbers>

namespace neckline::stats {
namespace {

double normal_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// By bisection on a scale that is logarithmic far from 0, since one degree of freedom has a very long tail.
template <class Rising>
double where_reaching(const Rising& rising, double level) {
  constexpr int kHalvings = 26;
  double low = -12, high = 12;
  for (int i = 0; i < kHalvings; ++i) (rising(std::sinh((low + high) / 2)) < level ? low : high) = (low + high) / 2;
  return std::sinh((low + high) / 2);
}

}  // namespace

double student_below(double t, double freedom, double shift) {
  // The mean of Φ(t s - shift) over the measured deviation s, in units of the true one. Over u = ln s, its density
  // is a smooth bell, for which equal steps converge very fast.
  constexpr int kSteps = 200;
  const double first = -18 / freedom - 4 / std::sqrt(freedom), last = 4 / std::sqrt(freedom);
  double sum = 0, total = 0;
  for (int step = 0; step <= kSteps; ++step) {
    const double u = std::lerp(first, last, 1.0 * step / kSteps), s = std::exp(u);
    const double density = std::exp(freedom * (u + (1 - s * s) / 2));
    sum += density * normal_below(t * s - shift);
    total += density;
  }
  return sum / total;
}

double student_quantile(double probability, double freedom, double shift) {
  if (!(freedom > 0)) return NAN;
  return where_reaching([&](double t) { return student_below(t, freedom, shift); }, probability);
}

double tolerance_factor(double share, double confidence, int count, double freedom) {
  return student_quantile(confidence, freedom, where_reaching(normal_below, share) * std::sqrt(count)) /
         std::sqrt(count);
}

}  // namespace neckline::stats
