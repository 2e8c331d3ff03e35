// Convolution of `CpuBackend`, by Winograd's method: with large tiles, a fifth of the direct one's multiplications.
// Between the transforms it is one matrix product per plane, tiles x inputs x outputs.

#include <algorithm>

#include "engine/cpu/cpu_backend.h"

namespace neckline::engine {
namespace {

constexpr int kPlanesPerTask = 3;

/// Whether the filters take longer to fetch than to use, so that small tiles are the faster.
bool bound_by_filters(const Tensor& x, const Tensor& weight) {
  const int tiles = tiled(x).tiles();
  return tiles <= 18 && weight.dim(2) * weight.dim(3) >= 512 * tiles;
}

Shape output_shape(const Tensor& x, const Tensor& weight) { return {x.dim(0), x.dim(1), x.dim(2), weight.dim(3)}; }

}  // namespace

bool CpuBackend::in_pairs(int paired, int other) const {
  // In narrower layers, rounding takes as long as it saves. AVX-512 multiplies floats twice as fast as AVX2.
  const int narrowest = set_ == InstructionSet::avx512 ? 64 : 32;
  return precision_ == Precision::int16 && paired % (2 * kCacheLine) == 0 && std::min(paired, other) >= narrowest;
}

PackedFilters CpuBackend::packed(const Tensor& weight, int tile) {
  const WinogradKernels winograd = winograd_kernels(set_, tile);
  const int inputs = weight.dim(2), outputs = weight.dim(3);
  const int panel = std::min(widest_block(set_), whole_lines(outputs)), panels = (outputs + panel - 1) / panel;
  const bool pairs = in_pairs(inputs, outputs);
  const int rows = pairs ? inputs / 2 + 1 : inputs;
  PackedFilters filters{inputs, outputs, panel, rows, {*this, tile, panels * rows, panel, PlaneSets::Rows::packed}};
  if (!pairs) {
    for_runs(inputs, kFilterRowsPerTask, [&](std::size_t first, int count, int) {
      for (int index = 0; index < panels; ++index) {
        winograd.transform_filters(filter_rows(weight, first, count, index * panel, panel),
                                   filters.planes.from(first + static_cast<std::size_t>(index) * rows));
      }
    });
    return filters;
  }
  const PlaneSets scratch(other_scratch_, tile, inputs, kCacheLine);
  for_runs(outputs, kCacheLine, [&](std::size_t column, int count, int thread) {
    const Planes floats = scratch.from(0, thread), to = filters.planes.from(column / panel * rows);
    winograd.transform_filters(filter_rows(weight, 0, inputs, static_cast<int>(column), count), floats);
    for (int plane = 0; plane < planes_for(tile); ++plane) {
      float* first = to[plane] + column % panel;
      pairs_.down_columns({floats[plane], floats.row, inputs, count}, kLengthBesideRows,
                          {first, panel, first + (rows - 1) * to.row});
    }
  });
  return filters;
}

void CpuBackend::multiply_plane(const Matrix& in, const PackedFilters& filters, int plane, const Planes& out,
                                const Paired& scratch) const {
  Product product{in.rows, 0, in.columns, in.data, in.row, 1, nullptr, filters.panel, nullptr, out.row};
  if (in_pairs(filters.inputs, filters.outputs)) {
    pairs_.along_rows(in, scratch);
    product.depth /= 2;
    product.a = scratch.pairs;
    product.a_row = scratch.row;
    product.a_units = scratch.units;
  }
  const Stride size = filters.rows * product.b_row;
  product.b = filters.planes.from(0)[plane];
  for (int column = 0; column < filters.outputs; column += filters.panel, product.b += size) {
    product.columns = std::min(filters.panel, filters.outputs - column);
    product.b_units = product.b + size - filters.panel;
    product.c = out[plane] + column;
    product.next = std::span(product.b + size, size);
    multiply_(product);
  }
}

/// Each thread takes a block of tiles through both transforms and all products, while it stays in cache.
void CpuBackend::conv_by_tiles(const TiledImages& x, const Tensor& weight, const Tensor& bias,
                               Activation activation, const TiledImages& y) {
  const WinogradKernels winograd = winograd_kernels(set_, x.tile);
  const PackedFilters filters = derived(&Frozen::for_large_tiles, weight, [&] { return packed(weight, x.tile); });
  // Few enough tiles to stay near the second-level cache, and enough to repay fetching the filters.
  const int widest = std::max(x.channels, y.channels);
  const int block = std::min(widest > 32 ? 24 : 48, (x.tiles() + pool_.size() - 1) / pool_.size());
  const PlaneSets planes(other_scratch_, x.tile, block, widest);
  const Tensor scratch = scratch_.rows(paired_size(block, x.channels / 2, block));
  for_runs(x.tiles(), block, [&](std::size_t first, int count, int thread) {
    // Each product takes the place of the plane before, which has just been read.
    const Planes out = planes.from(0, thread), in{out[1], out.plane, out.row};
    const Paired pairs = paired_in(scratch, thread, block, x.channels / 2);
    winograd.transform_input(x, static_cast<int>(first), count, in);
    for (int plane = 0; plane < planes_for(x.tile); ++plane)
      multiply_plane({in[plane], in.row, count, x.channels}, filters, plane, out, pairs);
    winograd.restore_output(out, bias.data(), activation, y, static_cast<int>(first), count);
  });
}

/// Each plane is one thread's work, so that the filters are read only once.
void CpuBackend::conv_by_planes(const TiledImages& x, const Tensor& weight, const Tensor& bias,
                                Activation activation, const TiledImages& y) {
  const WinogradKernels winograd = winograd_kernels(set_, x.tile);
  const PackedFilters filters = derived(&Frozen::for_small_tiles, weight, [&] { return packed(weight, x.tile); });
  const int tiles = x.tiles(), share = (tiles + pool_.size() - 1) / pool_.size();
  const PlaneSets patches(*this, x.tile, tiles, x.channels), products(*this, x.tile, tiles, y.channels);
  const Planes in = patches.from(0);
  const Tensor scratch = scratch_.rows(paired_size(tiles, x.channels / 2, tiles));
  for_runs(tiles, share, [&](std::size_t first, int count, int) {
    winograd.transform_input(x, static_cast<int>(first), count, patches.from(first));
  });
  for_runs(planes_for(x.tile), kPlanesPerTask, [&](std::size_t first, int count, int thread) {
    for (int plane = static_cast<int>(first); count-- > 0; ++plane) {
      multiply_plane({in[plane], in.row, tiles, x.channels}, filters, plane, products.from(0),
                     paired_in(scratch, thread, tiles, x.channels / 2));
    }
  });
  for_runs(tiles, share, [&](std::size_t first, int count, int) {
    winograd.restore_output(products.from(first), bias.data(), activation, y, static_cast<int>(first), count);
  });
}

Tensor CpuBackend::conv(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  if (is_thin(weight.shape())) return thin_conv(x, weight, bias, activation);
  Tensor y = allocate(output_shape(x, weight));
  if (bound_by_filters(x, weight)) {
    conv_by_planes(tiled(x, {}, kSmallTile), weight, bias, activation, tiled(y, {}, kSmallTile));
  } else {
    conv_by_tiles(tiled(x), weight, bias, activation, tiled(y));
  }
  return y;
}

Tensor CpuBackend::conv_of_sum(const Tensor& coarse, const Tensor& skip, const Tensor& weight, const Tensor& bias,
                               Activation activation) {
  if (is_thin(weight.shape()) || bound_by_filters(skip, weight))
    return ReferenceBackend::conv_of_sum(coarse, skip, weight, bias, activation);
  Tensor y = allocate(output_shape(skip, weight));
  conv_by_tiles(tiled(skip, coarse), weight, bias, activation, tiled(y));
  return y;
}

MapAndPooled CpuBackend::conv_and_pool(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                       Activation activation) {
  if (is_thin(weight.shape()) || bound_by_filters(x, weight))
    return ReferenceBackend::conv_and_pool(x, weight, bias, activation);
  MapAndPooled y{allocate(output_shape(x, weight)), allocate(halved(output_shape(x, weight)))};
  conv_by_tiles(tiled(x), weight, bias, activation, tiled(y.map, y.pooled));
  return y;
}

}  // namespace neckline::engine
