#pragma once

#include <cstdint>
#include <string_view>

namespace neckline::forming {

/// How a model's frames are made. Its file holds the name.
struct FrameRecipe {
  std::string_view name;
  /// Pixels along each side of a frame.
  int side;
};

/// What `paper` and `network` are trained on.
inline constexpr FrameRecipe kDifferenceRecipe{"stage-differences-1", 72};
inline constexpr FrameRecipe kRateRecipe{"trailing-rates-3", 24};

/// One model of `paper` serves both variants. The published one takes one step for each difference and each frame's
/// own membership, so its limit depends on the camera.
enum class PaperVariant : std::uint8_t { any_camera, published };

}  // namespace neckline::forming
