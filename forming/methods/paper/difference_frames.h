#pragma once

// The paper's input (section 3.1): the change of major strain, minor strain and thinning from one stage to the
// next, each scaled by its own 0.25th and 99.75th percentile, without clipping.

#include <algorithm>

#include "forming/methods/frames.h"
#include "forming/specimen/specimen.h"

namespace neckline::forming {

class DifferenceFrames {
 public:
  static constexpr double kPitchMm = 0.55;

  explicit DifferenceFrames(const Specimen& specimen);

  /// The frames of the stages `first()` to `specimen.last()`: the end of the test, as in the paper's sequences.
  [[nodiscard]] int first() const { return span_.first + 1; }
  [[nodiscard]] int count() const { return specimen_.last() - span_.first; }
  [[nodiscard]] const std::string& basis() const { return span_.basis; }
  [[nodiscard]] const Window& window() const { return window_; }

  /// The change that leads to `stage`.
  [[nodiscard]] nn::Frame frame(int stage) const { return frame(stage - 1, stage, window_); }
  /// The change over two stages. It is twice as large against the same noise, so once it is scaled it shows what a
  /// camera with half the noise would, half a stage sooner.
  [[nodiscard]] nn::Frame quieter_frame(int stage) const { return frame(std::max(stage - 2, 0), stage, window_); }
  /// `frame` through a window that is shifted, turned and zoomed at random: the paper's random crop.
  [[nodiscard]] nn::Frame random_crop(int stage, Random& random) const;

 private:
  [[nodiscard]] nn::Frame frame(int from, int to, const Window& window) const;

  const Specimen& specimen_;
  Specimen::Span span_;
  Window window_;
};

/// The paper's automatic mask (section 3.5): thinning above its 99th percentile, closed, without small stray parts.
std::vector<std::uint8_t> automatic_mask(const nn::Frame& frame);

}  // namespace neckline::forming
