#pragma once

// The input of `network`: thinning rates over three fixed spans that lead up to a moment of the test.
//
// The paper's frames are scaled by their own extremes, so they change when the neck rises above the camera's noise.
// These do not depend on the camera. Their spans are growths of the neck's major strain, which every recording has,
// so they need neither time nor travel. They look only backwards, so the end of a recording is a moment like any
// other. Each is in units of the core's own rate, at the reference resolution. The window is turned so that the
// neck runs along its y axis. Its pitch across the neck grows with the distances that define the onset.

#include <algorithm>

#include "forming/field/thresholds.h"
#include "forming/methods/frames.h"
#include "forming/neck/neck.h"
#include "forming/neck/rule.h"

namespace neckline::forming {

/// The network tells how much major strain the core has gained since the onset, between these two.
inline constexpr double kLeastSinceOnset = -0.05, kMostSinceOnset = 0.1;

/// That range as a level from 0 to 1.
inline double score_for(double since_onset) {
  return std::clamp((since_onset - kLeastSinceOnset) / (kMostSinceOnset - kLeastSinceOnset), 0.0, 1.0);
}

inline double strain_since_onset(double level) { return std::lerp(kLeastSinceOnset, kMostSinceOnset, level); }

class RateFrames {
 public:
  /// Keeps references to the first two. `distance_scale` is the sheet's `flank_scale`. A `span_scale` over 1 makes
  /// a neck look that much more sudden, and averages more noise away. The network's gains are then in units of it.
  RateFrames(const Fields& fields, const Neck& neck, double distance_scale, double span_scale = 1);

  [[nodiscard]] const Window& window() const { return window_; }
  /// The core's major strain at each stage, made never to fall.
  [[nodiscard]] const std::vector<double>& monotone_major() const { return monotone_major_; }
  [[nodiscard]] double span_scale() const { return span_scale_; }
  /// At the moment when the clock shows `now`.
  [[nodiscard]] nn::Frame frame(double now) const;
  /// The scatter of a frame's newest rates along the neck, as a share of the core's rate.
  [[nodiscard]] double noise_in(const nn::Frame& frame) const;
  /// The same just after an onset at that reading of the clock, or at the end if there is none.
  [[nodiscard]] double noise_after(double onset) const;

 private:
  /// Thinning per unit of the clock, by least squares over the span.
  [[nodiscard]] Image rate(double from, double to) const;

  const Fields& fields_;
  const Neck& neck_;
  double span_scale_;
  std::vector<double> monotone_major_;
  Window window_;
};

/// Noise makes the network late. So the spans grow until the frames are about as quiet as those that it was trained
/// on, and at most as far as they did in training. `noise` is that of a frame with the usual spans.
double span_scale_for(double noise);

/// That of the last span, in units of the core's.
Image newest_rate(const nn::Frame& frame);

/// The frame of a sheet whose flanks thin `factor` times as fast, around the same core.
nn::Frame with_flanks_scaled(const nn::Frame& frame, double factor);

/// The neck in a frame taken after the onset: what thins at 0.55 of the core's rate or more, and touches it.
std::vector<std::uint8_t> rate_mask(const nn::Frame& frame);

}  // namespace neckline::forming
