#pragma once

// The paper's input (section 3.1): the change of major strain, minor strain and thinning between two stages, each
// scaled by its own 0.25th and 99.75th percentile, without clipping.

#include "forming/methods/frames.h"
#include "forming/methods/paper/standard_camera.h"

namespace neckline::forming {

class DifferenceFrames {
 public:
  static constexpr double kPitchMm = 0.55;
  /// The paper's sequences are the last 4 to 6 mm.
  static constexpr double kTravelMm = 6;

  DifferenceFrames(const Specimen& specimen, PaperVariant variant);

  /// The frames of the stages `first()` to `specimen.last()`: the end of the test, as in the paper's sequences.
  [[nodiscard]] int first() const { return span_.first + 1; }
  [[nodiscard]] int count() const { return specimen_.last() - span_.first; }
  [[nodiscard]] const std::string& basis() const { return span_.basis; }
  [[nodiscard]] const Window& window() const { return window_; }
  /// At each frame, as `StandardCamera` counts it.
  [[nodiscard]] std::vector<double> travel_mm() const;

  /// The change around `stage` as the standard camera sees it. As published, it is the change that leads to
  /// `stage`.
  [[nodiscard]] nn::Frame frame(int stage) const;
  /// `frame` through a window that is shifted, turned and zoomed at random: the paper's random crop.
  [[nodiscard]] nn::Frame random_crop(int stage, Random& random) const;

  /// The paper's weak labels, which need no knowledge of the onset: so many of the first frames are homogeneous,
  /// and so many of the last show a neck.
  struct WeakLabels {
    int homogeneous, necked;
  };
  [[nodiscard]] WeakLabels weak_labels() const;

 private:
  [[nodiscard]] nn::Frame frame(int stage, const Window& window, Random noise) const;

  const Specimen& specimen_;
  PaperVariant variant_;
  Specimen::Span span_;
  Window window_;
  StandardCamera camera_;
};

/// The paper's automatic mask (section 3.5): thinning above its 99th percentile, closed, without small stray parts.
std::vector<std::uint8_t> automatic_mask(const nn::Frame& frame);

}  // namespace neckline::forming
