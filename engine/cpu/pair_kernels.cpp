// Rounds the factors of a matrix product to 16-bit integers, two to a float's place.
//
// Each row or column has its own unit, which gives it a fixed Euclidean length. No sum of products can exceed the
// product of two such lengths, so none overflows 32 bits. A NaN stays in the unit, and so reaches the result.

#include <algorithm>
#include <array>

#include "engine/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/pair_kernels.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {
namespace {

/// A little less than 2¹⁵, which leaves room for rounding.
constexpr float kLargest = 32700;

/// Values far below `kLeastNorm` become zero, since their squares would be lost. Max passes its second argument's
/// NaN.
HWY_INLINE V unit_for(V squares, float length) {
  return hn::Max(all(kLeastNorm), hn::Sqrt(squares)) * all(1 / length);
}

HWY_INLINE V paired(V low, V high, V scale) {
  // Adding this rounds to an integer, and leaves that in the lowest bits.
  const V rounder = all(0x1.8p23F);
  const auto low_bits = hn::And(bits_of(hn::MulAdd(low, scale, rounder)), hn::Set(kBitsTag, 0xffff));
  return hn::BitCast(kTag, hn::Or(low_bits, hn::ShiftLeft<16>(bits_of(hn::MulAdd(high, scale, rounder)))));
}

void pair_along_rows(const Matrix& from, const Paired& into) {
  const auto [values, stride, rows, columns] = from;
  const Paired to = into;
  const int half = columns / 2;
  // All units come first, so that their roots are taken side by side.
  constexpr int kRows = std::min(kLanes, 8), kMostRows = 64;
  for (int first = 0; first < rows; first += kMostRows) {
    const int count = std::min(kMostRows, rows - first);
    std::array<float, kMostRows + kLanes> units, scales;
    for (int group = 0; group < count; group += kRows) {
      std::array<const float*, kRows> row;
      std::array<V, kRows> squares;
      for_block<kRows, 1>([&](int r, int) HWY_ATTR {
        row[r] = values + (first + std::min(group + r, count - 1)) * stride;
        squares[r] = all(0);
      });
      for (int at = 0; at < columns; at += 2 * kLanes) {
        for_block<kRows, 2>([&](int r, int v) HWY_ATTR {
          squares[r] = hn::MulAdd(load(row[r] + at + v * kLanes), load(row[r] + at + v * kLanes), squares[r]);
        });
      }
      const V unit = unit_for(sums_of_lanes(squares), kLargest);
      store(unit, &units[group]);
      store(all(1) / unit, &scales[group]);
    }
    std::copy_n(units.data(), count, to.units + first);
    for (int at = 0; at < half; at += kCacheLine) {
      const float* row = values + first * stride + at;
      float* pairs = to.pairs + first * to.row + at;
#pragma GCC unroll 2
      for (int r = 0; r < count; ++r, row += stride, pairs += to.row) {
        for (int lane = 0; lane < kCacheLine; lane += kLanes)
          store(paired(load(row + lane), load(row + half + lane), all(scales[r])), pairs + lane);
      }
    }
  }
}

void pair_down_columns(const Matrix& from, float length, const Paired& into) {
  const Matrix m = from;
  const Paired to = into;
  const int half = (m.rows + 1) / 2;
  for (int column = 0; column < m.columns; column += kLanes) {
    const auto at = [&](int row) HWY_ATTR { return row < m.rows ? load(m.data + row * m.row + column) : all(0); };
    V low = all(0), high = all(0), largest = all(0);
    for (int row = 0; row < half; ++row) {
      low = hn::MulAdd(at(row), at(row), low);
      high = hn::MulAdd(at(half + row), at(half + row), high);
      largest = hn::Max(largest, hn::Max(hn::Abs(at(row)), hn::Abs(at(half + row))));
    }
    const V unit = hn::Max(largest * all(1 / kLargest), unit_for(low + high, length)), scale = all(1) / unit;
    store(unit, to.units + column);
    for (int row = 0; row < half; ++row)
      store(paired(at(row), at(half + row), scale), to.pairs + row * to.row + column);
  }
}

}  // namespace

PairKernels pairs() { return {pair_along_rows, pair_down_columns}; }

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::engine {

PairKernels pair_kernels(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, pairs)(); }

}  // namespace neckline::engine
#endif
