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
  for (int first = 0; first < rows; first += kLanes) {
    const int count = std::min(kLanes, rows - first);
    std::array<float, kLanes> squares{}, scales{};
    for (int i = 0; i < count; ++i) {
      const float* row = values + (first + i) * stride;
      V low = all(0), high = all(0);
      for (int at = 0; at < half; at += kLanes) {
        low = hn::MulAdd(load(row + at), load(row + at), low);
        high = hn::MulAdd(load(row + half + at), load(row + half + at), high);
      }
      squares[i] = hn::GetLane(hn::SumOfLanes(kTag, low + high));
    }
    const V units = unit_for(load(squares.data()), kLargest);
    store(units, to.units + first);
    store(all(1) / units, scales.data());
    for (int i = 0; i < count; ++i) {
      const float* row = values + (first + i) * stride;
      for (int at = 0; at < half; at += kLanes)
        store(paired(load(row + at), load(row + half + at), all(scales[i])), to.pairs + (first + i) * to.row + at);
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
