#pragma once

#include <deque>

#include "forming/field/fields.h"

namespace neckline::forming {

/// Estimates the Gaussian by which the DIC system has smoothed, from how far neighbouring nodes share their noise.
class SmoothingEstimate {
 public:
  static constexpr int kStagesPerSample = 9;

  explicit SmoothingEstimate(double pitch_mm) : pitch_mm_(pitch_mm) {}

  /// `stages` follow each other, as they were measured.
  void add_sample(const std::deque<Fields::Field>& stages);
  /// Beyond what the spacing of the points explains. NaN until enough samples have shown noise.
  [[nodiscard]] double millimetres() const;

 private:
  [[nodiscard]] int lag() const;

  double pitch_mm_;
  std::vector<float> ratios_;
};

}  // namespace neckline::forming
