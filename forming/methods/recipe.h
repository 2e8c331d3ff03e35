#pragma once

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

}  // namespace neckline::forming
