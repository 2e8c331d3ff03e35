#include "apps/report/canvas.h"

#include <stb/stb_truetype.h>

#include <algorithm>
#include <filesystem>

#include "apps/report/json.h"
#include "apps/report/page.h"

namespace neckline::report {

Canvas::Canvas(int width, int height, io::Colour background)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, background) {}

void Canvas::fill(int left, int top, int width, int height, io::Colour colour) {
  for (int y = std::max(top, 0); y < std::min(top + height, height_); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + width, width_); ++x) pixels_[y * width_ + x] = colour;
  }
}

void Canvas::blend(int x, int y, io::Colour colour, int coverage) {
  if (x < 0 || x >= width_ || y < 0 || y >= height_) return;
  io::Colour& pixel = pixels_[y * width_ + x];
  for (std::size_t i = 0; i < pixel.size(); ++i) pixel[i] += (colour[i] - pixel[i]) * coverage / 255;
}

void Canvas::write(int left, int baseline, const std::string& words, int size, io::Colour colour) {
  stbtt_fontinfo font;
  stbtt_InitFont(&font, typeface(), 0);
  const float scale = stbtt_ScaleForPixelHeight(&font, static_cast<float>(size));
  auto pen = static_cast<float>(left);
  const std::string valid = valid_utf8(words);
  for (const char32_t letter : std::filesystem::path(std::u8string(valid.begin(), valid.end())).u32string()) {
    const int glyph = stbtt_FindGlyphIndex(&font, static_cast<int>(letter)), column = static_cast<int>(pen);
    int width = 0, height = 0, from_x = 0, from_y = 0, advance = 0;
    unsigned char* coverage = stbtt_GetGlyphBitmapSubpixel(&font, scale, scale, pen - static_cast<float>(column), 0,
                                                           glyph, &width, &height, &from_x, &from_y);
    for (int i = 0; coverage != nullptr && i < width * height; ++i)
      blend(column + from_x + i % width, baseline + from_y + i / width, colour, coverage[i]);
    stbtt_FreeBitmap(coverage, nullptr);
    stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
    pen += scale * static_cast<float>(advance);
  }
}

}  // namespace neckline::report
