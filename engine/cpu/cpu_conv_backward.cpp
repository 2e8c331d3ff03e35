// The gradients of `CpuBackend`'s convolution. That of the filters is Winograd's method transposed: 64 matrix
// products, inputs x tiles x outputs.

#include <algorithm>

#include "engine/cpu/cpu_backend.h"

namespace neckline::engine {
namespace {

constexpr int kTilesPerTask = 6;
/// The plane on which `transform_output_gradient` leaves the plain sum of each tile.
constexpr int kSumPlane = kLargeTile + 3;
constexpr int kPlanes = planes_for(kLargeTile);

}  // namespace

/// The input's gradient is a convolution too: with the filters turned by half a circle, inputs and outputs swapped.
Tensor CpuBackend::flipped_filters(const Tensor& weight) {
  const int inputs = weight.dim(2), outputs = weight.dim(3);
  Tensor flipped = allocate({3, 3, outputs, inputs});
  pool_.for_each_by_stretch(9, [&](int tap, int) {
    transpose(weight.data() + (8 - tap) * inputs * outputs, outputs, flipped.data() + tap * inputs * outputs,
              inputs, inputs, outputs);
  });
  return flipped;
}

/// These are sums over all tiles, whose order must not depend on the threads. So the threads transform a block of
/// tiles together, and then share out its planes.
LayerGradients CpuBackend::conv_parameter_gradients(const Tensor& x, const Tensor& dy) {
  const WinogradKernels winograd = winograd_kernels(set_, kLargeTile);
  const int inputs = x.dim(3), outputs = dy.dim(3), tiles = tiled(x).tiles();
  const int widest = std::max(inputs, outputs);
  // Each block reads and writes all sums, of which a wide layer has many.
  const int block = widest > 128 ? 288 : 144, half = block / 2;
  // A tile's errors lie beside its patch, so that the next plane can be fetched in one sweep.
  const int errors_at = whole_lines(inputs);
  const PlaneSets factor_memory(*this, kLargeTile, block, errors_at + outputs);
  const PlaneSets sum_memory(*this, kLargeTile, inputs, outputs);
  const Planes factors = factor_memory.from(0), sums = sum_memory.from(0);
  const Tensor a_scratch = scratch_.rows(paired_size(half, inputs, inputs)),
               b_scratch = other_scratch_.rows(paired_size(half, outputs, outputs));
  LayerGradients d{.input = {}, .weight = allocate({3, 3, inputs, outputs}), .bias = allocate({outputs})};

  const auto add_plane = [&](int plane, int count, bool accumulate, int thread) {
    const float *patches = factors[plane], *errors = patches + errors_at;
    if (plane == kSumPlane) sum_rows(errors, factors.row, count, outputs, d.bias.data(), accumulate);
    Product product{inputs, outputs,     count,       patches,  1,         factors.row,
                    errors, factors.row, sums[plane], sums.row, accumulate};
    product.next = std::span(factors[plane + 1], count * factors.row);
    if (in_pairs(inputs, outputs)) {
      const Paired a = paired_in(a_scratch, thread, half, inputs), b = paired_in(b_scratch, thread, half, outputs);
      pairs_.down_columns({patches, factors.row, count, inputs}, kLengthBesideColumns, a);
      pairs_.down_columns({errors, factors.row, count, outputs}, kLengthBesideColumns, b);
      product = {inputs,    outputs,  (count + 1) / 2, a.pairs,      1,       a.row,  b.pairs, b.row,
                 product.c, sums.row, accumulate,      product.next, a.units, b.units};
    }
    multiply_(product);
  };
  for (int done = 0; done < tiles; done += block) {
    const int count = std::min(block, tiles - done);
    for_runs(count, kTilesPerTask, [&](std::size_t first, int run, int) {
      const Planes to = factor_memory.from(first);
      winograd.transform_input(tiled(x), done + static_cast<int>(first), run, to);
      winograd.transform_output_gradient(tiled(dy), done + static_cast<int>(first), run,
                                         {to.data + errors_at, to.plane, to.row});
    });
    pool_.for_each_by_stretch(kPlanes, [&](int plane, int thread) { add_plane(plane, count, done > 0, thread); });
  }
  for_runs(inputs, kFilterRowsPerTask, [&](std::size_t first, int count, int) {
    winograd.restore_filter_gradient(sum_memory.from(first), filter_rows(d.weight, first, count, 0, outputs));
  });
  return d;
}

LayerGradients CpuBackend::conv_backward(const Tensor& x, const Tensor& weight, const Tensor& dy, bool want_input) {
  LayerGradients d = is_thin(weight.shape()) ? thin_parameter_gradients(x, dy) : conv_parameter_gradients(x, dy);
  if (want_input) d.input = conv(dy, flipped_filters(weight), {}, Activation::none);
  return d;
}

}  // namespace neckline::engine
