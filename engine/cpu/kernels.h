#pragma once

// The SIMD kernels. Each runs on one thread and is built once per instruction set; the callers split the work.
// A kernel may read, but never writes, up to one vector past the end of its input.

#include <array>
#include <cstddef>

#include "engine/backend.h"
#include "engine/base/instruction_set.h"

namespace neckline::engine {

using Stride = std::ptrdiff_t;

/// Floats in a cache line.
inline constexpr int kCacheLine = 16;
constexpr int whole_lines(int values) { return (values + kCacheLine - 1) / kCacheLine * kCacheLine; }

/// Whether an output is better written past the cache, which spares reading it first. That takes whole lines.
constexpr bool outgrows_cache(Stride pixels, int channels) {
  return channels % kCacheLine == 0 && pixels * channels > Stride{1} << 20U;
}

/// c[rows, columns] = a[rows, depth] * b[depth, columns], or += with `accumulate`.
/// `a` has any layout; the rows of `b` and `c` are contiguous. Each sum runs in the order of `depth`.
struct Product {
  int rows, columns, depth;
  const float* a;
  Stride a_row, a_step;
  const float* b;
  Stride b_row;
  float* c;
  Stride c_row;
  bool accumulate = false;
  /// What will be read next. It is fetched meanwhile.
  std::span<const float> next = {};
  /// If given, each 32 bits of `a` and `b` are two 16-bit integers, from `PairKernels`. These are their units, for
  /// each row of `a` and each column of `b`. Not for the portable set.
  const float *a_units = nullptr, *b_units = nullptr;
  Stride a_unit_step = 1;
};

/// Columns that the matrix kernel takes at once.
constexpr int widest_block(InstructionSet set) { return set == InstructionSet::avx512 ? 64 : 16; }

using MultiplyKernel = void(const Product&);
MultiplyKernel* multiply_kernel(InstructionSet set);

/// One row of a convolution that has only a few channels on one side. `x` is the three rows of input around it,
/// each with a pixel of zeros at either end. They have room for `kThinSlack` more pixels, whose values do not
/// matter.
struct ThinRow {
  std::array<const float*, 3> x;
  /// [3, 3, in, out] from a thin side, and [out, 3, 3, in] to one. `bias` has one value for each output.
  const float *filters, *bias;
  float* y;
  /// The wide side's channels are padded with zeros to `wide_row` in `x` and in `filters`.
  int width, inputs, outputs, wide_row;
  /// 0 for a ReLU.
  float floor;
  /// The row of the image that was copied last. The one after it is fetched meanwhile.
  const float* newest;
};
inline constexpr int kThinSlack = 6;

struct ThinKernels {
  void (*from_thin)(const ThinRow& row);
  void (*to_thin)(const ThinRow& row);
};

ThinKernels thin_kernels(InstructionSet set);

struct Matrix {
  const float* data;
  Stride row;
  int rows, columns;
};

/// A matrix of 16-bit integers, in pairs. It has room for whole vectors.
struct Paired {
  float* pairs;
  Stride row;
  float* units;
};

/// Euclidean lengths for the columns of `b`, and of `a` if it lies transposed. Their products stay below 2³¹.
inline constexpr float kLengthBesideRows = 65000, kLengthBesideColumns = 46000;

/// The first half of the depth is paired with the second.
struct PairKernels {
  /// The columns must be a multiple of 32.
  void (*along_rows)(const Matrix& from, const Paired& to);
  void (*down_columns)(const Matrix& from, float length, const Paired& to);
};

PairKernels pair_kernels(InstructionSet set);

/// Winograd's F(m x m, 3 x 3) turns a patch of m + 2 by m + 2 inputs into a tile of m by m outputs. Large tiles
/// need the fewest multiplications, and small ones the least memory for their filters. Both divide the side of
/// every map of the paper's network and of the shipped ones.
inline constexpr int kLargeTile = 6, kSmallTile = 3;
constexpr int planes_for(int tile) { return (tile + 2) * (tile + 2); }

/// A batch of images, cut into tiles that are numbered row by row through the batch.
struct TiledImages {
  float* data;
  int items, height, width, channels;
  /// Null, or images of half the height and width. They are added to an input, each pixel 2 x 2 times, and they
  /// take the maxima of an output. Only with large tiles.
  float* coarse = nullptr;
  int tile = kLargeTile;

  [[nodiscard]] int tiles_down() const { return (height + tile - 1) / tile; }
  [[nodiscard]] int tiles_across() const { return (width + tile - 1) / tile; }
  [[nodiscard]] int tiles() const { return items * tiles_down() * tiles_across(); }
};

/// One matrix per point of the transformed patch. Rows are padded to whole vectors.
struct Planes {
  float* data;
  Stride plane, row;

  float* operator[](int index) const { return data + index * plane; }
};

/// Filters [3, 3, in, out], as `count` rows of `columns` values that are `row` apart within each of the nine taps.
struct FilterRows {
  float* data;
  Stride tap, row;
  int count, columns;
};

/// Tiles `first` to `first + count` of the images go to, or come from, rows 0 to `count` of the planes.
struct WinogradKernels {
  void (*transform_input)(const TiledImages& x, int first, int count, const Planes& out);
  void (*transform_filters)(const FilterRows& filters, const Planes& out);
  /// `bias` may be null.
  void (*restore_output)(const Planes& in, const float* bias, Activation activation, const TiledImages& y,
                         int first, int count);
  /// The transposes of `restore_output` and `transform_filters`. Null for small tiles.
  void (*transform_output_gradient)(const TiledImages& dy, int first, int count, const Planes& out);
  void (*restore_filter_gradient)(const Planes& in, const FilterRows& gradient);
};

WinogradKernels winograd_kernels(InstructionSet set, int tile);

/// One row of a halved image: `pixels` x `channels` values, which cover two rows of twice as many pixels.
struct CoarseRow {
  int pixels, channels;
  /// Whether the fine image `outgrows_cache`.
  bool streamed;
};

struct PointwiseKernels {
  void (*combine)(float a_factor, const float* a, float b_factor, const float* b, float* y, int count);
  void (*relu)(float* y, int count);
  /// Adds to `y` the values of each row from `first` on, times its factor, in that order. If `second_half` is
  /// given, the rows are pairs from `PairKernels::along_rows`, and their second values are added to it.
  void (*add_rows)(std::span<const float* const> rows, const float* factors, Stride first, float* y,
                   float* second_half, int count);
  void (*relu_backward)(const float* y, float* dy, int count);
  void (*softmax_of_two)(const float* x, float* y, int count);
  void (*adam)(float* weight, const float* gradient, float* mean, float* variance, const AdamStep& step, int count);
  void (*max_pool)(CoarseRow row, const float* x, float* y);
  void (*max_pool_backward)(CoarseRow row, const float* x, const float* dy, float* dx);
  void (*upsample_add)(CoarseRow row, const float* coarse, const float* skip, float* y);
  void (*upsample_backward)(CoarseRow row, const float* dy, float* dx);
};

PointwiseKernels pointwise_kernels(InstructionSet set);

}  // namespace neckline::engine
