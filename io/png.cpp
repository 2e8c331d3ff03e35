#include "io/png.h"

#include <zlib.h>

#include <algorithm>

#include "engine/base/error.h"
#include "io/own_files.h"

namespace neckline::io {
namespace {

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
          static_cast<char>(number)};
}

std::string png_chunk(const char* type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

/// Paeth's prediction of a byte: the one of its three neighbours that is nearest to their plane.
std::uint8_t paeth(std::int16_t left, std::int16_t above, std::int16_t corner) {
  const auto size = [](int gap) {
    return std::max(static_cast<std::int16_t>(gap), static_cast<std::int16_t>(-gap));
  };
  const std::int16_t to_left = size(above - corner), to_above = size(left - corner),
                     to_corner = size(left + above - 2 * corner);
  const std::int16_t other = to_above <= to_corner ? above : corner;
  return static_cast<std::uint8_t>(to_left <= std::min(to_above, to_corner) ? left : other);
}

/// Each row as its filter's number, followed by the differences from Paeth's predictions.
std::vector<std::uint8_t> filtered_rows(const std::uint8_t* bytes, std::size_t length, int rows,
                                        std::size_t channels) {
  constexpr std::uint8_t kPaeth = 4;
  const std::vector<std::uint8_t> zeros(length);
  std::vector<std::uint8_t> filtered((length + 1) * rows, kPaeth);
  for (int y = 0; y < rows; ++y) {
    const std::uint8_t *row = bytes + y * length, *above = y > 0 ? row - length : zeros.data();
    std::uint8_t* __restrict out = &filtered[y * (length + 1) + 1];
    for (std::size_t i = 0; i < channels; ++i) out[i] = row[i] - above[i];
    for (std::size_t i = channels; i < length; ++i)
      out[i] = row[i] - paeth(row[i - channels], above[i], above[i - channels]);
  }
  return filtered;
}

/// What is left after the filter is runs and noise, in which a search for other repeats would find nothing.
std::string deflated(std::vector<std::uint8_t> bytes) {
  constexpr int kMemoryLevel = 7;
  z_stream stream{.next_in = bytes.data(), .avail_in = static_cast<uInt>(bytes.size())};
  std::string packed(deflateBound(nullptr, bytes.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const bool whole = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, kMemoryLevel, Z_RLE) == Z_OK &&
                     deflate(&stream, Z_FINISH) == Z_STREAM_END;
  deflateEnd(&stream);
  if (!whole) throw OutputError("a picture could not be encoded");
  packed.resize(stream.total_out);
  return packed;
}

std::string encoded(int width, int height, int channels, const void* pixels, const std::string& comment = {}) {
  const std::string kind{8, channels == 1 ? '\0' : '\2', 0, 0, 0};
  const std::string data = deflated(filtered_rows(static_cast<const std::uint8_t*>(pixels),
                                                  static_cast<std::size_t>(width) * channels, height, channels));
  return "\x89PNG\r\n\x1a\n" + png_chunk("IHDR", big_endian(width) + big_endian(height) + kind) +
         (comment.empty() ? "" : png_chunk("tEXt", std::string("Comment") + '\0' + comment)) +
         png_chunk("IDAT", data) + png_chunk("IEND", "");
}

}  // namespace

std::string colour_png(int width, const std::vector<Colour>& pixels) {
  return encoded(width, static_cast<int>(pixels.size()) / width, 3, pixels.data(), marker_of(Output::picture));
}

std::string grey_png(int width, const std::vector<std::uint8_t>& levels) {
  return encoded(width, static_cast<int>(levels.size()) / width, 1, levels.data());
}

}  // namespace neckline::io
