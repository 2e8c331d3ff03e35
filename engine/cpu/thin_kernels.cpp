// Direct convolutions for the two ends of the network. Lanes are the channels of the wide side, and a few pixels of
// a row share each filter value that is loaded.

#include <algorithm>
#include <array>

#include "engine/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/thin_kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {
namespace {

/// Twelve sums fit into the registers beside their factors.
constexpr int kPixels = kThinSlack;

template <int Vectors>
void outputs_from_thin(const ThinRow& given, int first) {
  const ThinRow row = given;
  const int left = row.outputs - first;
  for (int pixel = 0; pixel < row.width; pixel += kPixels) {
    std::array<std::array<V, Vectors>, kPixels> sums;
    for_block<kPixels, Vectors>([&](int p, int v) HWY_ATTR { sums[p][v] = load(row.bias + first + v * kLanes); });
    const float* filter = row.filters + first;
    for (const float* line : row.x) {
      const float* x = line + pixel * row.inputs;
#pragma GCC unroll 3
      for (int term = 3 * row.inputs; term > 0; --term, ++x, filter += row.wide_row) {
        for_block<kPixels, Vectors>([&](int p, int v) HWY_ATTR {
          sums[p][v] = hn::MulAdd(all(x[p * Stride{row.inputs}]), load(filter + v * kLanes), sums[p][v]);
        });
      }
    }
    float* y = row.y + Stride{pixel} * row.outputs + first;
    const int pixels = row.width - pixel;
    // In this order of arguments, Max passes NaN on instead of hiding it.
    const auto write = [&](int most_pixels, int lanes) HWY_ATTR {
      for_block<kPixels, Vectors>([&](int p, int v) HWY_ATTR {
        if (p >= most_pixels) return;
        fetch(y, Stride{row.width + p} * row.outputs + v * kLanes);
        store(hn::Max(all(row.floor), sums[p][v]), y + p * row.outputs + v * kLanes, lanes - v * kLanes);
      });
    };
    if (pixels >= kPixels && left >= Vectors * kLanes) {
      write(kPixels, Vectors * kLanes);
    } else {
      write(pixels, left);
    }
  }
}

void from_thin(const ThinRow& row) {
  int first = 0;
  for (; row.outputs - first > kLanes; first += 2 * kLanes) outputs_from_thin<2>(row, first);
  if (first < row.outputs) outputs_from_thin<1>(row, first);
}

/// GCC would load the value again for each product.
HWY_INLINE V in_register(V value) {
#if HWY_TARGET <= HWY_AVX2
  asm("" : "+v"(value.raw));
#endif
  return value;
}

template <int Outputs>
void outputs_to_thin(const ThinRow& given, int first) {
  const ThinRow row = given;
  const Stride wide = row.wide_row;
  for (int pixel = 0; pixel < row.width; pixel += kPixels) {
    std::array<std::array<V, Outputs>, kPixels> sums;
    for_block<kPixels, Outputs>([&](int p, int o) HWY_ATTR { sums[p][o] = all(0); });
    for (int at = 0; at < kPixels * row.inputs; at += kCacheLine)
      fetch(row.newest, Stride{row.width + pixel} * row.inputs + at);
    const float* filter = row.filters + first * 9 * wide;
    for (const float* line : row.x) {
      for (const float *x = line + pixel * wide, *end = x + 3 * wide; x < end; x += kLanes, filter += kLanes) {
        for_block<kPixels, Outputs>([&](int p, int o) HWY_ATTR {
          sums[p][o] = hn::MulAdd(in_register(load(x + p * wide)), load(filter + o * 9 * wide), sums[p][o]);
        });
      }
    }
    constexpr int kAtOnce = std::min(kLanes, 8);
    std::array<float, kPixels * Outputs + kLanes> totals;
#pragma GCC unroll 2
    for (int done = 0; done < kPixels * Outputs; done += kAtOnce) {
      std::array<V, kAtOnce> some;
      for_block<kAtOnce, 1>([&](int i, int) HWY_ATTR {
        const int at = std::min(done + i, kPixels * Outputs - 1);
        some[i] = sums[at / Outputs][at % Outputs];
      });
      store(sums_of_lanes(some), &totals[done]);
    }
    for_block<kPixels, Outputs>([&](int p, int o) HWY_ATTR {
      const float sum = totals[p * Outputs + o] + row.bias[first + o];
      if (pixel + p < row.width) row.y[(pixel + p) * row.outputs + first + o] = std::max(sum, row.floor);
    });
  }
}

void to_thin(const ThinRow& row) {
  int first = 0;
  for (; first + 2 <= row.outputs; first += 2) outputs_to_thin<2>(row, first);
  if (first < row.outputs) outputs_to_thin<1>(row, first);
}

}  // namespace

ThinKernels thin() { return {from_thin, to_thin}; }

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::engine {

ThinKernels thin_kernels(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, thin)(); }

}  // namespace neckline::engine
#endif
