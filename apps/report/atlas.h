#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "forming/field/image.h"

namespace neckline::report {

/// A page's maps as one grey picture, with a row of tiles for each stage. Level 0 stands for no value.
class Atlas {
 public:
  struct Tile {
    const forming::Image& image;
    /// The values at levels 1 and 255.
    double low, high;
  };

  /// With y upwards. All tiles must be of one size.
  void add_row(std::span<const Tile> tiles);
  /// The picture as a PNG in a data URL.
  [[nodiscard]] std::string url() const;

 private:
  int width_ = 0;
  std::vector<std::uint8_t> levels_;
};

}  // namespace neckline::report
