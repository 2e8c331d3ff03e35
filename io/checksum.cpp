#include "io/checksum.h"

#include <zlib.h>

#include <nlohmann/json.hpp>

namespace neckline::io {

void Checksum::add(std::span<const float> values) { add_bytes(values.data(), values.size_bytes()); }

void Checksum::add(const Metadata& metadata) {
  // What is not UTF-8 is replaced in the file's header too.
  const std::string json = nlohmann::json(metadata).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  add_bytes(json.data(), json.size());
}

std::array<float, 2> Checksum::halves() const {
  return {static_cast<float>(crc_ >> 16U), static_cast<float>(crc_ & 0xFFFFU)};
}

void Checksum::add_bytes(const void* bytes, std::size_t count) {
  // zlib would restart the checksum if it got a null pointer.
  if (count > 0) crc_ = static_cast<std::uint32_t>(crc32_z(crc_, static_cast<const Bytef*>(bytes), count));
}

}  // namespace neckline::io
