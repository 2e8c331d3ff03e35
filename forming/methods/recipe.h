#pragma once

#include <cstdint>
#include <string_view>

namespace neckline::forming {

/// How a model's frames are made. Its file holds the name.
struct FrameRecipe {
  enum class Input : std::uint8_t { stage_differences, trailing_rates };

  std::string_view name;
  Input input;
  /// Pixels along each side of a frame.
  int side;

  // The rest is of trailing rates.

  /// The pitch along the neck, or 0 for square pixels.
  double along_mm = 0;
  /// From the core to the central pixel, along both axes. Half a pixel leaves the core in place in a mirror image.
  double shift_px = 0;
  /// The major strain by which such models put the onset too late, on tests kept for tuning.
  double bias = 0;
};

/// What `paper` and `network` are trained on.
inline constexpr FrameRecipe kDifferenceRecipe{"stage-differences-1", FrameRecipe::Input::stage_differences, 72};
inline constexpr FrameRecipe kRateRecipe{.name = "trailing-rates-2",
                                         .input = FrameRecipe::Input::trailing_rates,
                                         .side = 32,
                                         .along_mm = 1,
                                         .shift_px = 0.5,
                                         .bias = 0.005};
/// Users may have stored models of this one.
inline constexpr FrameRecipe kSquareRateRecipe{
    .name = "trailing-rates-1", .input = FrameRecipe::Input::trailing_rates, .side = 72, .bias = 0.004};

/// Throws `InputError` for a name that this version does not know.
const FrameRecipe& recipe_named(std::string_view name);

}  // namespace neckline::forming
