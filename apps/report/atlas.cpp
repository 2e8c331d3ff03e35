#include "apps/report/atlas.h"

#include <algorithm>

#include "io/cryptography.h"
#include "io/png.h"

namespace neckline::report {

void Atlas::add_row(std::span<const Tile> tiles) {
  // Half as many levels look the same, and compress far better.
  constexpr float kSteps = 127;
  const int width = tiles.front().image.width, height = tiles.front().image.height;
  width_ = width * static_cast<int>(tiles.size());
  std::size_t at = levels_.size();
  levels_.resize(at + static_cast<std::size_t>(width_) * height);
  for (int y = height - 1; y >= 0; --y) {
    for (const Tile& tile : tiles) {
      const auto low = static_cast<float>(tile.low), scale = static_cast<float>(kSteps / (tile.high - tile.low));
      std::ranges::transform(
          std::span(tile.image.values).subspan(y * width, width), &levels_[at], [=](float value) {
            // In this order of arguments, NaN becomes 0.
            const float step = std::min(kSteps, std::max(0.0F, (value - low) * scale + 0.5F));
            return static_cast<std::uint8_t>(2 * static_cast<int>(step) + (std::isnan(value) ? 0 : 1));
          });
      at += width;
    }
  }
}

std::string Atlas::url() const { return "data:image/png;base64," + io::base64(io::grey_png(width_, levels_)); }

}  // namespace neckline::report
