#pragma once

#include <array>
#include <cstdint>

namespace neckline::engine {

/// Of the factors in a layer's products. Sums, stored weights and all else are float32 whichever is chosen.
enum class Precision : std::uint8_t { fp32, tf32, bf16, int16 };

inline constexpr auto kPrecisionNames = std::to_array({"fp32", "tf32", "bf16", "int16"});
constexpr const char* name_of(Precision precision) { return kPrecisionNames[static_cast<int>(precision)]; }
/// A GPU in turn has no `int16`.
constexpr bool needs_gpu(Precision precision) {
  return precision == Precision::tf32 || precision == Precision::bf16;
}

}  // namespace neckline::engine
