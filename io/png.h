#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace neckline::io {

using Colour = std::array<std::uint8_t, 3>;

std::string colour_png(int width, const std::vector<Colour>& pixels);

/// The bytes of a file with one 8-bit value per pixel.
std::string grey_png(int width, const std::vector<std::uint8_t>& levels);

}  // namespace neckline::io
