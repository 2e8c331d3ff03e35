#pragma once

// What both input recipes share.

#include <array>

#include "forming/methods/recipe.h"
#include "forming/neck/window.h"
#include "nn/example.h"

namespace neckline::forming {

using Channels = std::array<Image, 3>;

/// Pads each channel beyond the specimen and interleaves them. A channel without any value becomes zero.
nn::Frame frame_of(Channels channels);
Image channel_of(const nn::Frame& frame, int channel);
std::vector<std::uint8_t> mask_of(const nn::Frame& frame, const Region& pixels);

/// A network's output as an image, with zero where `like` has no value.
Image probability_image(const std::vector<float>& probability, const Image& like);

}  // namespace neckline::forming
