#include "forming/flc/scatter.h"

#include <algorithm>
#include <mutex>

#include "stats/student.h"

namespace neckline::forming {

namespace {

/// Each factor is a numerical integral inside a bisection, and all curves of a campaign need the same few.
double known_tolerance_factor(double share, double confidence, int count, int freedom) {
  static std::mutex turn;
  static std::map<std::tuple<double, double, int, int>, double> known;
  const std::scoped_lock lock(turn);
  const auto [entry, fresh] = known.try_emplace({share, confidence, count, freedom});
  if (fresh) entry->second = stats::tolerance_factor(share, confidence, count, freedom);
  return entry->second;
}

}  // namespace

Scatter::Scatter(const Curve& curve) {
  // Fracture limits may scatter far less than necking limits, and must not make the pooled scatter too small.
  const bool has_necks =
      std::ranges::any_of(curve, [](const CurvePoint& point) { return point.specimens - point.cracked > 1; });
  double squares = 0;
  for (const CurvePoint& point : curve) {
    if (point.specimens < 2 || std::isnan(point.major_deviation) || (has_necks && point.cracked == point.specimens))
      continue;
    squares += (point.specimens - 1) * point.major_deviation * point.major_deviation;
    freedom_ += point.specimens - 1;
  }
  if (freedom_ > 0) pooled_ = std::sqrt(squares / freedom_);
}

void set_confidence(Curve& curve) {
  const Scatter scatter(curve);
  // For the median and one specimen, the factor is Student's t.
  const double t = known_tolerance_factor(0.5, 0.975, 1, scatter.freedom());
  for (CurvePoint& point : curve) point.confidence = t * scatter.error_at(point);
}

Curve lower_curve(Curve curve, const ToleranceBound& tolerance_bound) {
  const Scatter scatter(curve);
  if (scatter.freedom() == 0) return {};
  for (CurvePoint& point : curve) {
    const double factor = known_tolerance_factor(tolerance_bound.share, tolerance_bound.confidence, point.specimens,
                                                 scatter.freedom());
    point = {.geometry = point.geometry,
             .major = std::fmax(point.major - factor * scatter.deviation_at(point), 0),
             .minor = point.minor,
             .specimens = point.specimens,
             .cracked = point.cracked,
             .path_ratio = point.path_ratio};
  }
  return curve;
}

}  // namespace neckline::forming
