#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "io/safetensors.h"

namespace neckline::io {

/// CRC-32, as zlib has it, of all that was added.
class Checksum {
 public:
  void add(std::span<const float> values);
  /// As compact JSON with sorted keys.
  void add(const Metadata& metadata);
  /// Its upper and lower 16 bits, which a float holds exactly.
  [[nodiscard]] std::array<float, 2> halves() const;

 private:
  void add_bytes(const void* bytes, std::size_t count);

  std::uint32_t crc_ = 0;
};

}  // namespace neckline::io
