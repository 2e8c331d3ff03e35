#pragma once

#include <deque>

#include "forming/field/fields.h"

namespace neckline::forming {

/// Estimates the Gaussian by which the DIC system has smoothed, from how far neighbouring nodes share their noise.
class SmoothingEstimate {
 public:
  explicit SmoothingEstimate(double pitch_mm) : pitch_mm_(pitch_mm) {}

  /// Takes each stage after the first in turn, as it was measured. Returns false once it needs no more.
  bool add(Fields::Field field);
  /// The smoothing beyond what the point spacing explains. NaN until there are enough stages; 0 if they have too
  /// little noise to show a filter.
  [[nodiscard]] double millimetres() const;

 private:
  [[nodiscard]] int lag() const;

  double pitch_mm_;
  std::deque<Fields::Field> latest_;
  int stages_ = 0, next_sample_ = 0;
  std::vector<float> ratios_;
};

}  // namespace neckline::forming
