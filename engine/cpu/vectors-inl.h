// Short names for Highway's vectors. Kernel files include this once per instruction set, so its guard toggles.
#if defined(NECKLINE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NECKLINE_VECTORS_INL_H
#undef NECKLINE_VECTORS_INL_H
#else
#define NECKLINE_VECTORS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::ScalableTag<float> kTag;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kTag));
using V = hn::Vec<hn::ScalableTag<float>>;

inline constexpr hn::ScalableTag<std::int32_t> kBitsTag;

HWY_INLINE hn::Vec<hn::ScalableTag<std::int32_t>> bits_of(V value) { return hn::BitCast(kBitsTag, value); }
HWY_INLINE V all(float value) { return hn::Set(kTag, value); }
HWY_INLINE V load(const float* from) { return hn::LoadU(kTag, from); }
HWY_INLINE void store(V value, float* to) { hn::StoreU(value, kTag, to); }

/// These two touch only the first `count` lanes if that is fewer than a vector has. The others read as zero.
HWY_INLINE V load(const float* from, int count) {
  return count >= kLanes ? load(from) : hn::MaskedLoad(hn::FirstN(kTag, count), kTag, from);
}
HWY_INLINE void store(V value, float* to, int count) {
  if (count >= kLanes) {
    store(value, to);
  } else {
    hn::BlendedStore(value, hn::FirstN(kTag, count), kTag, to);
  }
}

/// Calls `visit(row, vector)` for all of a block, unrolled so that its sums can stay in registers.
template <int Rows, int Vectors, class Visit>
HWY_INLINE void for_block(const Visit& visit) {
#pragma GCC unroll 8
  for (int r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
    for (int v = 0; v < Vectors; ++v) visit(r, v);
  }
}

/// Lane i of the result is the sum of the lanes of `parts[i]`. `Count` is a power of two, and at most `kLanes`.
template <std::size_t Count, int Width = kLanes>
HWY_INLINE V sums_of_lanes(const std::array<V, Count>& parts) {
  if constexpr (Width == 1) {
    return parts[0];
  } else {
    std::array<V, (Count + 1) / 2> halved;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count; i += 2) {
      const auto low = parts[i], high = parts[std::min(i + 1, Count - 1)];
      // Without their namespace, since scalar code lacks these two.
      halved[i / 2] = ConcatEven(kTag, high, low) + ConcatOdd(kTag, high, low);
    }
    return sums_of_lanes<halved.size(), Width / 2>(halved);
  }
}

enum class Cache : std::uint8_t { second = 2, first };

/// Asks early for the memory `floats` after `from`. That may lie outside any array, so no pointer may be moved
/// there.
template <Cache Level = Cache::first>
HWY_INLINE void fetch(const float* from, std::ptrdiff_t floats) {
  __builtin_prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(from) + sizeof(float) * floats), 0,
                     static_cast<int>(Level));
}

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
