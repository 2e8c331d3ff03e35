// Convolution of `CpuBackend`, by Winograd's method: with large tiles, a fifth of the direct one's multiplications.
// Between the transforms it is one matrix product per plane, tiles x inputs x outputs.

#include <algorithm>

#include "engine/cpu/cpu_backend.h"

namespace neckline::engine {
namespace {

constexpr int kPlanesPerTask = 3, kMostPlanes = planes_for(kLargeTile);

/// Whether the filters take longer to fetch than to use, so that small tiles are the faster.
bool bound_by_filters(const Tensor& x, const Tensor& weight) {
  const int tiles = tiled(x).tiles();
  return tiles <= 18 && weight.dim(2) * weight.dim(3) >= 512 * tiles;
}

/// At most `most` tiles, and so many that each thread gets as many blocks.
int even_block(int tiles, int threads, int most) {
  // The matrix kernel takes this many rows at a time.
  constexpr int kRows = 6;
  const int share = (tiles + threads - 1) / threads, blocks = (share + most - 1) / most;
  return blocks == 1 ? share : (share + blocks * kRows - 1) / (blocks * kRows) * kRows;
}

Shape output_shape(const Tensor& x, const Tensor& weight) { return {x.dim(0), x.dim(1), x.dim(2), weight.dim(3)}; }

}  // namespace

bool CpuBackend::in_pairs(int paired, int other) const {
  // In narrower layers, rounding takes as long as it saves.
  constexpr int kNarrowest = 2 * kCacheLine;
  return precision_ == Precision::int16 && paired % kNarrowest == 0 && other >= kNarrowest;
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

void CpuBackend::transform_input(const TiledImages& x, std::size_t first, int count, const Planes& to, float* units,
                                 float* scratch) const {
  const auto transform = winograd_kernels(set_, x.tile).transform_input;
  if (units == nullptr) return transform(x, static_cast<int>(first), count, to);
  // Each tile is rounded while it is in the first-level cache.
  const int planes = planes_for(x.tile);
  for (int tile = 0; tile < count; ++tile) {
    transform(x, static_cast<int>(first) + tile, 1, {scratch, x.channels, 0});
    pairs_.along_rows({scratch, x.channels, planes, x.channels},
                      {to.data + tile * to.row, to.plane, units + tile * kMostPlanes});
  }
}

void CpuBackend::multiply_plane(const Planes& in, const float* units, int tiles, const PackedFilters& filters,
                                int plane, const Planes& out) const {
  Product product{tiles, 0, filters.inputs, in[plane], in.row, 1, nullptr, filters.panel, nullptr, out.row};
  if (units != nullptr) {
    product.depth /= 2;
    product.a_units = units + plane;
    product.a_unit_step = kMostPlanes;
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
  const int block = even_block(x.tiles(), pool_.size(), widest > 32 ? 24 : 48);
  const PlaneSets planes(other_scratch_, x.tile, block, widest);
  const Tensor scratch = scratch_.rows(kMostPlanes * (x.channels + block));
  for_runs(x.tiles(), block, [&](std::size_t first, int count, int thread) {
    // Each product takes the place of the plane before, which has just been read.
    const Planes out = planes.from(0, thread), in{out[1], out.plane, out.row};
    float* own = scratch.data() + thread * scratch.dim(1);
    float* units = in_pairs(x.channels, y.channels) ? own + kMostPlanes * x.channels : nullptr;
    transform_input(x, first, count, in, units, own);
    for (int plane = 0; plane < planes_for(x.tile); ++plane) multiply_plane(in, units, count, filters, plane, out);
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
  const Tensor scratch = scratch_.rows(kMostPlanes * x.channels), units = allocate({tiles, kMostPlanes});
  const auto units_from = [&](std::size_t tile) {
    return in_pairs(x.channels, y.channels) ? units.data() + tile * kMostPlanes : nullptr;
  };
  for_runs(tiles, share, [&](std::size_t first, int count, int thread) {
    transform_input(x, first, count, patches.from(first), units_from(first),
                    scratch.data() + thread * scratch.dim(1));
  });
  for_runs(planes_for(x.tile), kPlanesPerTask, [&](std::size_t first, int count, int) {
    for (int plane = static_cast<int>(first); count-- > 0; ++plane)
      multiply_plane(patches.from(0), units_from(0), tiles, filters, plane, products.from(0));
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
