// Dense layers of `CpuBackend`. Their weights are far larger than any cache, so each product is arranged to stream
// them once, as they lie, and only the small batch is ever transposed.

#include <algorithm>

#include "engine/cpu/cpu_backend.h"

namespace neckline::engine {

void CpuBackend::multiply_in_parallel(const Product& product, int rows_per_task, int columns_per_task) {
  const int down = (product.rows + rows_per_task - 1) / rows_per_task;
  const int across = (product.columns + columns_per_task - 1) / columns_per_task;
  pool_.for_each_by_stretch(down * across, [&](int task, int) {
    const int row = task / across * rows_per_task;
    const int column = task % across * columns_per_task;
    Product part = product;
    part.rows = std::min(rows_per_task, product.rows - row);
    part.columns = std::min(columns_per_task, product.columns - column);
    part.a += row * product.a_row;
    part.b += column;
    part.c += row * product.c_row + column;
    if (part.a_units != nullptr) part.a_units += row, part.b_units += column;
    multiply_(part);
  });
}

Tensor CpuBackend::transposed(const Tensor& matrix) {
  constexpr int kBlock = 256;
  const int rows = matrix.dim(0), columns = matrix.dim(1), across = (columns + kBlock - 1) / kBlock;
  Tensor result = allocate({columns, rows});
  pool_.for_each_by_stretch((rows + kBlock - 1) / kBlock * across, [&](int task, int) {
    const Stride row = task / across * Stride{kBlock}, column = task % across * Stride{kBlock};
    transpose(matrix.data() + row * columns + column, columns, result.data() + column * rows + row, rows,
              std::min<Stride>(kBlock, rows - row), std::min<Stride>(kBlock, columns - column));
  });
  return result;
}

Tensor CpuBackend::paired_rows(const Tensor& matrix) {
  const int rows = matrix.dim(0), columns = matrix.dim(1);
  Tensor paired = allocate({1, paired_size(rows, columns / 2, rows)});
  pairs_.along_rows({matrix.data(), columns, rows, columns}, paired_in(paired, 0, rows, columns / 2));
  return paired;
}

/// For one item, the time is that of fetching the weights, so 16 bits halve it. A ReLU has zeroed about half of the
/// inputs, and in the transposed weights their rows need not be fetched at all.
Tensor CpuBackend::dense_of_one(const Tensor& x, const Tensor& weight) {
  constexpr int kColumnsPerTask = 2048;
  const int inputs = weight.dim(1), outputs = weight.dim(0);
  const bool pairs = in_pairs(outputs, inputs);
  const Tensor by_input = derived(&Frozen::transposed, weight,
                                  [&] { return pairs ? paired_rows(transposed(weight)) : transposed(weight); });
  const int columns = pairs ? outputs / 2 : outputs, across = (columns + kColumnsPerTask - 1) / kColumnsPerTask;
  const Paired rows = pairs ? paired_in(by_input, 0, inputs, columns) : Paired{by_input.data(), columns, nullptr};
  live_rows_.clear();
  live_factors_.clear();
  for (Stride i = 0; i < inputs; ++i) {
    if (x.data()[i] == 0) continue;
    live_rows_.push_back(rows.pairs + i * rows.row);
    live_factors_.push_back(x.data()[i] * (pairs ? rows.units[i] : 1));
  }
  const int parts = std::clamp(inputs / 1024, 1, kPartialSums);
  const Tensor sums = allocate({parts, outputs});
  pool_.for_each_by_stretch(parts * across, [&](int task, int) {
    const std::size_t part = task / across, first = part * live_rows_.size() / parts,
                      end = (part + 1) * live_rows_.size() / parts;
    const int column = task % across * kColumnsPerTask, count = std::min(kColumnsPerTask, columns - column);
    float* sum = sums.data() + part * outputs + column;
    for (int half = 0; half < outputs; half += columns) std::fill_n(sum + half, count, 0.0F);
    pointwise_.add_rows(std::span(live_rows_).subspan(first, end - first), live_factors_.data() + first, column,
                        sum, pairs ? sum + columns : nullptr, count);
  });
  Tensor y = allocate({1, outputs});
  sum_rows(sums.data(), outputs, parts, outputs, y.data());
  return y;
}

Tensor CpuBackend::dense(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  const int items = x.dim(0), inputs = x.dim(1), outputs = bias.dim(0);
  Tensor y;
  const bool frozen = frozen_.contains(weight.data());
  if (items == 1 && frozen) {
    y = dense_of_one(x, weight);
  } else {
    const Tensor x_turned = transposed(x), y_turned = allocate({outputs, items});
    Product product{outputs, items,           inputs, weight.data(),   inputs,
                    1,       x_turned.data(), items,  y_turned.data(), items};
    Tensor x_paired;
    if (frozen && in_pairs(inputs, outputs)) {
      const Paired a =
          paired_in(derived(&Frozen::paired, weight, [&] { return paired_rows(weight); }), 0, outputs, inputs / 2);
      x_paired = allocate({1, paired_size(inputs / 2, items, items)});
      const Paired b = paired_in(x_paired, 0, inputs / 2, items);
      for_runs(items, kCacheLine, [&](std::size_t first, int count, int) {
        pairs_.down_columns({x_turned.data() + first, items, inputs, count}, kLengthBesideRows,
                            {b.pairs + first, b.row, b.units + first});
      });
      product = {outputs, items,     inputs / 2, a.pairs, a.row, 1,       b.pairs,
                 b.row,   product.c, items,      false,   {},    a.units, b.units};
    }
    multiply_in_parallel(product, 24, 64);
    y = transposed(y_turned);
  }
  for_runs(items, 1 + 4096 / outputs, [&](std::size_t first, int count, int) {
    for (std::size_t item = first; item < first + count; ++item) {
      float* row = y.data() + item * outputs;
      pointwise_.combine(1, row, 1, bias.data(), row, outputs);
      if (activation == Activation::relu) pointwise_.relu(row, outputs);
    }
  });
  return y;
}

LayerGradients CpuBackend::dense_backward(const Tensor& x, const Tensor& weight, const Tensor& dy,
                                          bool want_input) {
  const int items = x.dim(0), inputs = x.dim(1), outputs = dy.dim(1);
  LayerGradients d{.input = {}, .weight = allocate(weight.shape()), .bias = allocate({outputs})};
  multiply_in_parallel({outputs, inputs, items, dy.data(), 1, outputs, x.data(), inputs, d.weight.data(), inputs},
                       48, 1024);
  sum_rows(dy.data(), outputs, items, outputs, d.bias.data());
  if (want_input) {
    d.input = allocate(x.shape());
    multiply_in_parallel(
        {items, inputs, outputs, dy.data(), outputs, 1, weight.data(), inputs, d.input.data(), inputs}, 64, 128);
  }
  return d;
}

}  // namespace neckline::engine
