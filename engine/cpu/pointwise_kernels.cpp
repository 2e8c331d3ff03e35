#include <algorithm>
#include <array>

#include "engine/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/pointwise_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {
namespace {

void combine(float a_factor, const float* a, float b_factor, const float* b, float* y, int count) {
  for (int i = 0; i < count; i += kLanes)
    store(all(a_factor) * load(a + i) + all(b_factor) * load(b + i), y + i, count - i);
}

/// In this order of arguments, Max passes NaN on instead of hiding it.
void relu(float* y, int count) {
  for (int i = 0; i < count; i += kLanes) store(hn::Max(all(0), load(y + i, count - i)), y + i, count - i);
}

/// The upper 16 bits of each lane, as a signed integer.
HWY_INLINE V upper_of(hn::Vec<hn::ScalableTag<std::int32_t>> pairs) {
  return hn::ConvertTo(kTag, hn::ShiftRight<16>(pairs));
}

/// Adds the first `Rows` of `rows`.
template <int Rows, bool Pairs>
void add_some_rows(std::span<const float* const> rows, const float* factors, Stride first, float* y,
                   float* second_half, int count) {
  std::array<const float*, Rows> from, next;
  std::array<V, Rows> by;
  for (int row = 0; row < Rows; ++row) {
    from[row] = rows[row] + first;
    next[row] = rows[std::min<std::size_t>(row + Rows, rows.size() - 1)] + first;
    by[row] = all(factors[row]);
  }
  for (int i = 0; i < count; i += kLanes) {
    V sum = load(y + i, count - i), second_sum = Pairs ? load(second_half + i, count - i) : all(0);
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
      const V value = load(from[row] + i);
      sum = hn::MulAdd(by[row], Pairs ? upper_of(hn::ShiftLeft<16>(bits_of(value))) : value, sum);
      if constexpr (Pairs) {
        second_sum = hn::MulAdd(by[row], upper_of(bits_of(value)), second_sum);
        // Rows of pairs are too short for the processor to fetch ahead by itself.
        fetch<Cache::second>(next[row], i);
      }
    }
    store(sum, y + i, count - i);
    if constexpr (Pairs) store(second_sum, second_half + i, count - i);
  }
}

/// Several rows at a time, since several streams draw more from memory than one.
template <bool Pairs>
void add_all_rows(std::span<const float* const> rows, const float* factors, Stride first, float* y,
                  float* second_half, int count) {
  std::size_t row = 0;
  for (; row + 8 <= rows.size(); row += 8)
    add_some_rows<8, Pairs>(rows.subspan(row), factors + row, first, y, second_half, count);
  for (; row < rows.size(); ++row)
    add_some_rows<1, Pairs>(rows.subspan(row), factors + row, first, y, second_half, count);
}

void add_rows(std::span<const float* const> rows, const float* factors, Stride first, float* y, float* second_half,
              int count) {
  (second_half != nullptr ? add_all_rows<true> : add_all_rows<false>)(rows, factors, first, y, second_half, count);
}

void relu_backward(const float* y, float* dy, int count) {
  for (int i = 0; i < count; i += kLanes)
    store(hn::IfThenElseZero(load(y + i) > all(0), load(dy + i)), dy + i, count - i);
}

/// With two classes, the softmax is the logistic function of the difference.
void softmax_of_two(const float* x, float* y, int count) {
  for (int i = 0; i < count; i += kLanes) {
    const V odds = load(x + i) - (kLanes > 1 ? hn::Reverse2(kTag, load(x + i)) : load(x + (i ^ 1)));
    const V small = hn::Exp(kTag, hn::Neg(hn::Abs(odds)));
    const V share = hn::IfThenElse(odds > all(0), all(1), small) / (all(1) + small);
    // Exp would hide NaN.
    store(hn::IfThenElse(hn::IsNaN(odds), odds, share), y + i, count - i);
  }
}

/// The moments of a weight that gets no gradient decay into subnormal numbers, which are very slow.
HWY_INLINE V flushed(V value) { return hn::IfThenZeroElse(hn::Abs(value) < all(1e-32F), value); }

void adam(float* weight, const float* gradient, float* mean, float* variance, const AdamStep& step, int count) {
  for (int i = 0; i < count; i += kLanes) {
    const int left = count - i;
    const V g = load(gradient + i, left);
    const V m = flushed(all(step.beta1) * load(mean + i, left) + all(1 - step.beta1) * g);
    const V v = flushed(all(step.beta2) * load(variance + i, left) + all(1 - step.beta2) * g * g);
    store(m, mean + i, left);
    store(v, variance + i, left);
    const V change = all(step.step_size) * m / (hn::Sqrt(v) * all(step.variance_correction) + all(step.epsilon));
    store(load(weight + i, left) - change, weight + i, left);
  }
}

using Window = std::array<int, 4>;

/// Calls `visit(coarse, window, lanes)` with the index of a vector of the coarse row and of the four that it
/// covers.
template <class Visit>
HWY_INLINE void for_windows(CoarseRow row, const Visit& visit) {
  const int line = 2 * row.pixels * row.channels;
  for (int pixel = 0; pixel < row.pixels; ++pixel) {
    for (int channel = 0; channel < row.channels; channel += kLanes) {
      const int first = 2 * pixel * row.channels + channel;
      visit(pixel * row.channels + channel,
            Window{first, first + row.channels, first + line, first + line + row.channels}, row.channels - channel);
    }
  }
  if (row.streamed) hwy::FlushStream();
}

HWY_INLINE void store_fine(CoarseRow row, V value, float* to, int lanes) {
  if (row.streamed) {
    hn::Stream(value, kTag, to);
  } else {
    store(value, to, lanes);
  }
}

HWY_INLINE V largest(const float* x, const Window& window) {
  return hn::Max(hn::Max(load(x + window[0]), load(x + window[1])),
                 hn::Max(load(x + window[2]), load(x + window[3])));
}

void max_pool(CoarseRow row, const float* x, float* y) {
  for_windows(row, [&](int coarse, const Window& window, int lanes)
                       HWY_ATTR { store(largest(x, window), y + coarse, lanes); });
}

void max_pool_backward(CoarseRow row, const float* x, const float* dy, float* dx) {
  for_windows(row, [&](int coarse, const Window& window, int lanes) HWY_ATTR {
    const V top = largest(x, window);
    V unclaimed = load(dy + coarse);
    for (const int fine : window) {
      const auto wins = load(x + fine) == top;
      store_fine(row, hn::IfThenElseZero(wins, unclaimed), dx + fine, lanes);
      unclaimed = hn::IfThenZeroElse(wins, unclaimed);
    }
  });
}

void upsample_add(CoarseRow row, const float* coarse, const float* skip, float* y) {
  for_windows(row, [&](int source, const Window& window, int lanes) HWY_ATTR {
    for (const int fine : window) store_fine(row, load(coarse + source) + load(skip + fine), y + fine, lanes);
  });
}

void upsample_backward(CoarseRow row, const float* dy, float* dx) {
  for_windows(row, [&](int coarse, const Window& window, int lanes) HWY_ATTR {
    store((load(dy + window[0]) + load(dy + window[1])) + (load(dy + window[2]) + load(dy + window[3])),
          dx + coarse, lanes);
  });
}

}  // namespace

PointwiseKernels pointwise() {
  return {combine, relu,     add_rows,          relu_backward, softmax_of_two,
          adam,    max_pool, max_pool_backward, upsample_add,  upsample_backward};
}

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::engine {

PointwiseKernels pointwise_kernels(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, pointwise)(); }

}  // namespace neckline::engine
#endif
