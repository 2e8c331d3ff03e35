#pragma once

// How far specimens scatter about a curve. Two or three repeats say little on their own, so all geometries are
// pooled.

#include "forming/flc/curve.h"

namespace neckline::forming {

/// The scatter of major strain between repeats.
class Scatter {
 public:
  explicit Scatter(const Curve& curve);

  /// 0 if no geometry has a repeat.
  [[nodiscard]] int freedom() const { return freedom_; }
  [[nodiscard]] double pooled() const { return pooled_; }
  /// The pooled standard deviation, or the geometry's if that is larger: pooling must not hide a large scatter.
  [[nodiscard]] double deviation_at(const CurvePoint& point) const {
    return std::fmax(pooled_, point.major_deviation);
  }
  /// The standard error of the point's mean.
  [[nodiscard]] double error_at(const CurvePoint& point) const {
    return deviation_at(point) / std::sqrt(point.specimens);
  }

 private:
  double pooled_ = NAN;
  int freedom_ = 0;
};

void set_confidence(Curve& curve);

/// One-sided normal tolerance limits, and never below 0. Empty if no geometry has a repeat.
Curve lower_curve(Curve curve, const ToleranceBound& tolerance_bound);

}  // namespace neckline::forming
