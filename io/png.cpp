#include "io/png.h"

#include <stb/stb_image_write.h>

#include "engine/base/error.h"

namespace neckline::io {
namespace {

std::string encoded(int width, int height, int channels, const void* pixels) {
  std::string bytes;
  const auto append = [](void* to, void* part, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(part), count);
  };
  if (stbi_write_png_to_func(append, &bytes, width, height, channels, pixels, 0) == 0)
    throw OutputError("a picture could not be encoded");
  return bytes;
}

}  // namespace

std::string colour_png(int width, const std::vector<Colour>& pixels) {
  return encoded(width, static_cast<int>(pixels.size()) / width, 3, pixels.data());
}

std::string grey_png(int width, const std::vector<std::uint8_t>& levels) {
  return encoded(width, static_cast<int>(levels.size()) / width, 1, levels.data());
}

}  // namespace neckline::io
