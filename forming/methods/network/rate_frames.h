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

/// The network estimates `since_onset`, the core's major strain since the onset, within this range.
inline constexpr double kLeastSinceOnset = -0.05, kMostSinceOnset = 0.1;

/// Maps that range to a score from 0 to 1.
inline double score_for(double since_onset) {
  return std::clamp((since_onset - kLeastSinceOnset) / (kMostSinceOnset - kLeastSinceOnset), 0.0, 1.0);
}

inline double strain_since_onset(double level) { return std::lerp(kLeastSinceOnset, kMostSinceOnset, level); }

class RateFrames {
 public:
  /// Keeps references to `fields` and `neck`. `distance_scale` is the sheet's `flank_scale`. A `span_scale` over 1
  /// averages more noise away, and makes a neck look more sudden. It also multiplies the network's `since_onset`.
  RateFrames(const Fields& fields, const Neck& neck, double distance_scale, double span_scale = 1);

  [[nodiscard]] const Window& window() const { return window_; }
  /// The core's major strain at each stage, made never to fall.
  [[nodiscard]] const std::vector<double>& monotone_major() const { return monotone_major_; }
  [[nodiscard]] double span_scale() const { return span_scale_; }
  /// The frame at the moment when `monotone_major` reaches `now`.
  [[nodiscard]] nn::Frame frame(double now) const;
  /// The frames at `end - i * step`, for `count` values of i from `first` on.
  [[nodiscard]] std::vector<nn::Frame> back_from(double end, double step, int first, int count) const {
    return fields_.in_parallel(count, [&](int i) { return frame(end - (first + i) * step); });
  }
  /// The scatter of a frame's newest rates along the neck, as a share of the core's rate.
  [[nodiscard]] double noise_in(const nn::Frame& frame) const;
  /// The same just after `onset`, a value of `monotone_major`. Without an onset, at the end.
  [[nodiscard]] double noise_after(double onset) const;

 private:
  /// Thinning per unit of `monotone_major`, by least squares over the span.
  [[nodiscard]] Image rate(double from, double to) const;

  const Fields& fields_;
  const Neck& neck_;
  double span_scale_;
  std::vector<double> monotone_major_;
  Window window_;
};

/// Noise makes the network's onset late. So the spans grow until the frames have about as little noise as in
/// training, but not beyond the spans of training. `noise` is that of a frame with the normal spans.
double span_scale_for(double noise);

/// The thinning rate in the last span, in units of the core's rate.
Image newest_rate(const nn::Frame& frame);

/// The frame of a sheet whose flanks thin `factor` times as fast, around the same core.
nn::Frame with_flanks_scaled(const nn::Frame& frame, double factor);

/// The neck in a frame taken after the onset: what thins at 0.55 of the core's rate or more, and touches it.
std::vector<std::uint8_t> rate_mask(const nn::Frame& frame);

}  // namespace neckline::forming
