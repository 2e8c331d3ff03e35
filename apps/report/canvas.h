#pragma once

#include "io/png.h"

namespace neckline::report {

/// A picture to draw on. Drawing is clipped to it.
class Canvas {
 public:
  Canvas(int width, int height, io::Colour background);

  void fill(int left, int top, int width, int height, io::Colour colour);
  /// UTF-8, in a line of `size` pixels. Letters beyond Latin, Greek and Cyrillic are boxes.
  void write(int left, int baseline, const std::string& words, int size, io::Colour colour);
  [[nodiscard]] std::string png() const { return io::colour_png(width_, pixels_); }

 private:
  void blend(int x, int y, io::Colour colour, int coverage);

  int width_, height_;
  std::vector<io::Colour> pixels_;
};

}  // namespace neckline::report
