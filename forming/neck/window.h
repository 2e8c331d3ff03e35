#pragma once

#include "forming/field/image.h"

namespace neckline::forming {

/// The part of a sheet that a network sees, as a square image at its own pitch and angle.
class Window {
 public:
  /// The window's pitch along its own axes, in grid nodes.
  struct Steps {
    double x, y;
  };

  /// Its x axis lies at `angle_rad` on the grid.
  Window(int side, Spot centre, Steps steps, double angle_rad);

  [[nodiscard]] int side() const { return side_; }

  /// NaN where the window reaches beyond the specimen.
  [[nodiscard]] Image crop(const Image& field) const;
  /// The other way: an image of the window on the grid of `field`. NaN where either has no value.
  [[nodiscard]] Image paste(const Image& window, const Image& field) const;
  /// The nodes of `field`'s grid that lie in these pixels of the window and have a value.
  [[nodiscard]] Region nodes_in(const Region& pixels, const Image& field) const;

 private:
  int side_;
  Spot centre_;
  Steps steps_;
  double cosine_, sine_;
};

/// The pixel of a window's image on which its centre lies.
inline int centre_pixel(const Image& window) { return window.height / 2 * window.width + window.width / 2; }

}  // namespace neckline::forming
