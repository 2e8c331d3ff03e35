// Winograd's method in one dimension, y = Aᵀ [ (G g) ⊙ (Bᵀ x) ], on vectors. It is included once per instruction
// set.
#if defined(NECKLINE_WINOGRAD_LINES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NECKLINE_WINOGRAD_LINES_INL_H
#undef NECKLINE_WINOGRAD_LINES_INL_H
#else
#define NECKLINE_WINOGRAD_LINES_INL_H
#endif

#include <array>

#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {

template <std::size_t N>
using Line = std::array<V, N>;

// Large tiles, on the points 0, ±1, ±2, ±1/2 and infinity.

/// Bᵀ x
HWY_INLINE Line<8> large_input_line(const Line<8>& x) {
  const V even_1 = x[2] + x[6] - all(4.25F) * x[4], odd_1 = x[1] + x[5] - all(4.25F) * x[3];
  const V even_2 = x[6] + all(0.25F) * x[2] - all(1.25F) * x[4],
          odd_2 = x[5] + all(0.25F) * x[1] - all(1.25F) * x[3];
  const V even_h = x[6] + all(4) * x[2] - all(5) * x[4], odd_h = x[5] + all(4) * x[1] - all(5) * x[3];
  return {x[0] - x[6] + all(5.25F) * (x[4] - x[2]),
          even_1 + odd_1,
          even_1 - odd_1,
          even_2 + all(2) * odd_2,
          even_2 - all(2) * odd_2,
          even_h + all(0.5F) * odd_h,
          even_h - all(0.5F) * odd_h,
          x[7] - x[1] + all(5.25F) * (x[3] - x[5])};
}

/// G g
HWY_INLINE Line<8> large_filter_line(const Line<3>& g) {
  const V even_1 = all(-2.0F / 9) * (g[0] + g[2]), odd_1 = all(-2.0F / 9) * g[1];
  const V even_2 = all(1.0F / 90) * (g[0] + all(4) * g[2]), odd_2 = all(1.0F / 45) * g[1];
  const V even_h = all(8.0F / 45) * (all(4) * g[0] + g[2]), odd_h = all(16.0F / 45) * g[1];
  return {g[0],           even_1 + odd_1, even_1 - odd_1, even_2 + odd_2,
          even_2 - odd_2, even_h + odd_h, even_h - odd_h, g[2]};
}

/// Aᵀ m
HWY_INLINE Line<6> large_output_line(const Line<8>& m) {
  const V even_1 = m[1] + m[2], even_2 = m[3] + m[4], even_h = m[5] + m[6];
  const V odd_1 = m[1] - m[2], odd_2 = m[3] - m[4], odd_h = m[5] - m[6];
  return {m[0] + even_1 + (even_2 + even_h),
          odd_1 + all(2) * odd_2 + all(1.0F / 2) * odd_h,
          even_1 + all(4) * even_2 + all(1.0F / 4) * even_h,
          odd_1 + all(8) * odd_2 + all(1.0F / 8) * odd_h,
          even_1 + all(16) * even_2 + all(1.0F / 16) * even_h,
          odd_1 + m[7] + all(32) * odd_2 + all(1.0F / 32) * odd_h};
}

/// A dy
HWY_INLINE Line<8> output_gradient_line(const Line<6>& d) {
  const V even_1 = d[0] + d[2] + d[4], odd_1 = d[1] + d[3] + d[5];
  const V even_2 = d[0] + all(4) * d[2] + all(16) * d[4], odd_2 = d[1] + all(4) * d[3] + all(16) * d[5];
  const V even_h = d[0] + all(0.25F) * d[2] + all(0.0625F) * d[4];
  const V odd_h = d[1] + all(0.25F) * d[3] + all(0.0625F) * d[5];
  return {d[0],
          even_1 + odd_1,
          even_1 - odd_1,
          even_2 + all(2) * odd_2,
          even_2 - all(2) * odd_2,
          even_h + all(0.5F) * odd_h,
          even_h - all(0.5F) * odd_h,
          d[5]};
}

/// Gᵀ du
HWY_INLINE Line<3> filter_gradient_line(const Line<8>& u) {
  const V even_1 = all(-2.0F / 9) * (u[1] + u[2]), even_2 = u[3] + u[4], even_h = u[5] + u[6];
  return {u[0] + even_1 + all(1.0F / 90) * even_2 + all(32.0F / 45) * even_h,
          all(-2.0F / 9) * (u[1] - u[2]) + all(1.0F / 45) * (u[3] - u[4]) + all(16.0F / 45) * (u[5] - u[6]),
          u[7] + even_1 + all(2.0F / 45) * even_2 + all(8.0F / 45) * even_h};
}

// Small tiles, on the points 0, ±1, 2 and infinity.

HWY_INLINE Line<5> small_input_line(const Line<5>& x) {
  const V odd = x[3] - x[1], last = x[3] - x[2];
  return {odd + all(2) * (x[0] - x[2]), last - all(2) * x[1], last + all(2) * (x[1] - x[2]), odd,
          x[4] - x[2] - all(2) * odd};
}

HWY_INLINE Line<5> small_filter_line(const Line<3>& g) {
  const V even = g[0] + g[2];
  return {all(0.5F) * g[0], all(-0.5F) * (even + g[1]), all(1.0F / 6) * (g[1] - even),
          all(1.0F / 6) * (g[0] + all(2) * g[1] + all(4) * g[2]), g[2]};
}

HWY_INLINE Line<3> small_output_line(const Line<5>& m) {
  const V even = m[1] + m[2];
  return {m[0] + even + m[3], m[1] - m[2] + all(2) * m[3], even + m[4] + all(4) * m[3]};
}

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
