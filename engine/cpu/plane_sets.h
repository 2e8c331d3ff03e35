#pragma once

// How the convolutions lay out their operands.

#include <algorithm>

#include "engine/cpu/scratch.h"

namespace neckline::engine {

inline constexpr int kFilterRowsPerTask = 8;

inline TiledImages tiled(const Tensor& images, const Tensor& coarse = {}, int tile = kLargeTile) {
  return {images.data(), images.dim(0), images.dim(1), images.dim(2), images.dim(3), coarse.data(), tile};
}

/// `count` inputs from `first` on, and up to `columns` outputs from `column` on.
inline FilterRows filter_rows(const Tensor& filters, std::size_t first, int count, int column, int columns) {
  const int outputs = filters.dim(3);
  return {filters.data() + first * outputs + column, Stride{filters.dim(2)} * outputs, outputs, count,
          std::min(columns, outputs - column)};
}

/// Floats for `rows` x `columns` pairs and their units.
constexpr int paired_size(int rows, int columns, int units) {
  return rows * (whole_lines(columns) | kCacheLine) + whole_lines(units);
}

/// In row `index` of `memory`, whose rows have at least `paired_size`.
inline Paired paired_in(const Tensor& memory, Stride index, int rows, int columns) {
  float* pairs = memory.data() + index * memory.dim(1);
  return {pairs, whole_lines(columns) | kCacheLine, pairs + paired_size(rows, columns, 0)};
}

/// Memory for sets of planes, each with one to spare.
class PlaneSets {
 public:
  /// An odd number of cache lines between rows and between planes spreads them over the cache's sets. Rows that are
  /// read one after another need no such gaps.
  enum class Rows : std::uint8_t { spread, packed };

  /// One set, which all threads share.
  PlaneSets(Backend& backend, int tile, int rows, int channels, Rows layout = Rows::spread)
      : row_(layout == Rows::packed ? channels : odd_lines(channels)),
        plane_(odd_lines(rows * row_)),
        memory_(backend.allocate({1, floats_for(tile)})) {}
  /// A set for each thread.
  PlaneSets(Scratch& scratch, int tile, int rows, int channels)
      : row_(odd_lines(channels)), plane_(odd_lines(rows * row_)), memory_(scratch.rows(floats_for(tile))) {}

  /// The planes of one set, from `row` on.
  [[nodiscard]] Planes from(std::size_t row, Stride set = 0) const {
    return {memory_.data() + set * memory_.dim(1) + row * row_, plane_, row_};
  }

 private:
  static int odd_lines(int values) {
    return values <= 2 * kCacheLine ? whole_lines(values) : whole_lines(values) | kCacheLine;
  }
  [[nodiscard]] int floats_for(int tile) const { return (planes_for(tile) + 1) * plane_; }

  int row_, plane_;
  Tensor memory_;
};

/// Transformed filters. Each plane is cut into panels of `panel` outputs, as wide as the matrix kernel's blocks,
/// which lie one after another: so the kernel reads the whole of them from front to back.
struct PackedFilters {
  int inputs, outputs, panel;
  /// Of a panel: one per input, or in 16 bits one per pair and a last one of units.
  int rows;
  PlaneSets planes;
};

}  // namespace neckline::engine
