#pragma once

#include <vector>

#include "forming/field/image.h"

namespace neckline::forming {

/// The neck on the scale of pixels, as in section 5 of the paper.
struct PixelNeck {
  /// Per frame: the neck's pixels above a probability of 0.15, and the highest probability among them, which is
  /// smoothed in time only. 0 before it appears.
  std::vector<double> pixels, peak;
  /// The frame from which it lasts to the end; -1 if the last frame has no neck.
  int first_frame = -1;
  /// The pixels of the last frame that have at least half of its `peak`.
  Region area;
};

/// The mean over 3 x 3 pixels and 3 frames.
Image smoothed(const std::vector<Image>& frames, int index);

/// Smooths the frames' probabilities, and traces the connected area that touches the core backwards from the last
/// frame. Areas elsewhere, and those that vanish again, do not count.
class PixelTrace {
 public:
  PixelTrace(Region core, int frames);

  /// `probabilities` has a place for every frame, and must be filled from the one before `frame` on.
  void follow_back_to(int frame, const std::vector<Image>& probabilities);
  /// Whether no earlier frame can change the neck.
  [[nodiscard]] bool has_ended() const { return next_ < 0; }
  [[nodiscard]] const PixelNeck& neck() const { return neck_; }

 private:
  PixelNeck neck_;
  Region traced_;
  int next_;
};

}  // namespace neckline::forming
