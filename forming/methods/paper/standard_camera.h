#pragma once

// The paper's network finds a neck when it rises above the noise of a difference image. That moment depends on the
// camera's noise and frame rate. So every recording is first turned into that of one standard camera: a difference
// spans enough punch travel to have less noise than that camera would, and seeded noise makes up the rest.

#include <array>

#include "forming/neck/window.h"
#include "forming/specimen/specimen.h"

namespace neckline::forming {

class StandardCamera {
 public:
  /// The standard deviation of a difference in thinning, per mm of the travel that it spans.
  static constexpr double kNoisePerMm = 0.02;
  /// A false match stands out of a short span. So good cameras get the same span as poor ones.
  static constexpr double kLeastSpanMm = 0.2;

  /// For the stages from `first` on, as `window` shows them.
  StandardCamera(const Specimen& specimen, int first, const Window& window);

  /// The punch travel at each stage. For a test without one, it is the travel at which a narrow Nakajima specimen
  /// would strain as fast.
  [[nodiscard]] const std::vector<double>& travel_mm() const { return travel_mm_; }

  struct Span {
    int from, to;
  };
  /// The stage is in its middle, except at the two ends of the window.
  [[nodiscard]] Span span_around(int stage) const;

  /// Adds the noise that the differences over `span` lack.
  void add_noise(Span span, Random random, Image& major, Image& minor) const;

 private:
  int first_;
  std::vector<double> travel_mm_;
  /// The recording's own, in a difference of thinning.
  double noise_;
  double neck_angle_rad_;
};

}  // namespace neckline::forming
