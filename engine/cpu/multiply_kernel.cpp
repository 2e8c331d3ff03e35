#include <algorithm>
#include <array>

#include "engine/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/cpu/multiply_kernel.cpp"
#include <hwy/foreach_target.h>

#include "engine/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::engine::HWY_NAMESPACE {
namespace {

/// Sums are held in registers: 24 of the 32 of AVX-512, 12 of the 16 of the others.
constexpr int kWidestBlock = kLanes == 16 ? 4 : 2;

/// With pairs, each lane of a factor is two 16-bit integers, and of a sum one of 32 bits.
enum class Terms : std::uint8_t { floats, pairs, pairs_by_vnni };

/// sum + a * b. Highway 1.0 does not know VNNI, and GCC would move the sums of its own intrinsics out of the
/// registers.
template <Terms Kind>
HWY_INLINE V add_product(V a, V b, V sum) {
#if HWY_TARGET <= HWY_AVX2
  // With members of the arguments as operands, GCC would store every sum after every term.
  [[maybe_unused]] auto total = sum.raw, product = total;
  if constexpr (Kind == Terms::pairs) {
    asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(total), "=&v"(product) : "v"(a.raw), "v"(b.raw));
  } else if constexpr (Kind == Terms::pairs_by_vnni && HWY_TARGET == HWY_AVX2) {
    asm("%{vex%} vpdpwssd %2, %1, %0" : "+x"(total) : "x"(a.raw), "x"(b.raw));
  } else if constexpr (Kind == Terms::pairs_by_vnni) {
    asm("vpdpwssd %2, %1, %0" : "+v"(total) : "v"(a.raw), "v"(b.raw));
  }
  if constexpr (Kind != Terms::floats) return V{total};
#endif
  return hn::MulAdd(a, b, sum);
}

/// With `Whole`, no vector hangs over the last column.
template <int Rows, int Vectors, Terms Kind, bool Whole>
HWY_NOINLINE void multiply_block(const Product& p, int row, int column, Stride& fetched) {
  const int columns = Whole ? Vectors * kLanes : p.columns - column;
  const Stride a_row = p.a_row, a_step = p.a_step, b_row = p.b_row, c_row = p.c_row;
  float* c = p.c + row * c_row + column;
  const auto old = [&](int r, int v) HWY_ATTR { return load(c + r * c_row + v * kLanes, columns - v * kLanes); };
  const bool accumulate = p.accumulate;
  std::array<std::array<V, Vectors>, Rows> sums;
  for_block<Rows, Vectors>([&](int r, int v)
                               HWY_ATTR { sums[r][v] = accumulate && Kind == Terms::floats ? old(r, v) : all(0); });

  const float* a = p.a + row * a_row;
  const float* b = p.b + column;
  // A line of `next` with each term, until it is all on its way.
  const bool more = fetched < std::ssize(p.next);
  const float* next = more ? p.next.data() + fetched : b;
  const Stride step = more ? kCacheLine : 0;
  fetched += step * p.depth;
  Stride ahead = 0;
#pragma GCC unroll 2
  for (int k = p.depth; k > 0; --k, a += a_step, b += b_row, ahead += step) {
    fetch<Cache::second>(next, ahead);
    for_block<Rows, Vectors>([&](int r, int v) HWY_ATTR {
      sums[r][v] = add_product<Kind>(all(a[r * a_row]), load(b + v * kLanes), sums[r][v]);
    });
  }

  if constexpr (Kind != Terms::floats) {
    const float *a_units = p.a_units + row * p.a_unit_step, *b_units = p.b_units + column;
    for_block<Rows, Vectors>([&](int r, int v) HWY_ATTR {
      sums[r][v] =
          hn::ConvertTo(kTag, bits_of(sums[r][v])) * all(a_units[r * p.a_unit_step]) * load(b_units + v * kLanes);
    });
    if (accumulate) for_block<Rows, Vectors>([&](int r, int v) HWY_ATTR { sums[r][v] += old(r, v); });
  }
  for_block<Rows, Vectors>([&](int r, int v)
                               HWY_ATTR { store(sums[r][v], c + r * c_row + v * kLanes, columns - v * kLanes); });
}

template <int Vectors, Terms Kind, bool Whole>
void multiply_panel(const Product& p, int column, Stride& fetched) {
  constexpr int kRows = Vectors == 1 ? 8 : 6;
  int row = 0;
  // A block of one or two rows waits for its own sums, so smaller blocks take the place of the last where they
  // avoid it.
  for (; row + kRows <= p.rows && p.rows - row != kRows + 2; row += kRows)
    multiply_block<kRows, Vectors, Kind, Whole>(p, row, column, fetched);
  if constexpr (Whole && Vectors == kWidestBlock) {
    if (p.rows - row == 5) return multiply_block<5, Vectors, Kind, Whole>(p, row, column, fetched);
  }
  for (; row + 4 <= p.rows; row += 4) multiply_block<4, Vectors, Kind, Whole>(p, row, column, fetched);
  for (; row + 3 <= p.rows; row += 3) multiply_block<3, Vectors, Kind, Whole>(p, row, column, fetched);
  for (; row < p.rows; ++row) multiply_block<1, Vectors, Kind, Whole>(p, row, column, fetched);
}

template <Terms Kind>
void multiply_panels(const Product& p, Stride& fetched) {
  int column = 0;
  for (; p.columns - column >= kWidestBlock * kLanes; column += kWidestBlock * kLanes)
    multiply_panel<kWidestBlock, Kind, true>(p, column, fetched);
  for (; p.columns - column >= 2 * kLanes; column += 2 * kLanes) multiply_panel<2, Kind, true>(p, column, fetched);
  if (p.columns - column > kLanes) {
    multiply_panel<2, Kind, false>(p, column, fetched);
  } else if (p.columns - column == kLanes) {
    multiply_panel<1, Kind, true>(p, column, fetched);
  } else if (column < p.columns) {
    multiply_panel<1, Kind, false>(p, column, fetched);
  }
}

template <Terms Pairs>
void multiply(const Product& whole) {
  Stride fetched = 0;
#if HWY_TARGET <= HWY_AVX2
  if (whole.a_units != nullptr) {
    multiply_panels<Pairs>(whole, fetched);
    return;
  }
#endif
  // So much of `b` stays in cache while all rows use it.
  constexpr int kDepthBlock = 256;
  if (whole.depth <= kDepthBlock) {
    multiply_panels<Terms::floats>(whole, fetched);
    return;
  }
  for (int done = 0; done < whole.depth; done += kDepthBlock) {
    Product p = whole;
    p.depth = std::min(kDepthBlock, whole.depth - done);
    p.a += done * p.a_step;
    p.b += done * p.b_row;
    p.accumulate = whole.accumulate || done > 0;
    multiply_panels<Terms::floats>(p, fetched);
  }
}

}  // namespace

MultiplyKernel* multiplier(bool by_vnni) {
  return by_vnni && HWY_TARGET <= HWY_AVX2 ? multiply<Terms::pairs_by_vnni> : multiply<Terms::pairs>;
}

}  // namespace neckline::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::engine {

MultiplyKernel* multiply_kernel(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, multiplier)(has_vnni(set)); }

}  // namespace neckline::engine
#endif
