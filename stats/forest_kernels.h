#pragma once

// The inner loops of growing a forest. A node's features are scored side by side, one in each lane of a vector.

#include <span>

#include "engine/base/instruction_set.h"
#include "stats/forest.h"

namespace neckline::stats {

inline constexpr int kBins = 64;
/// So many features are scored at once, and arrays are padded to a multiple of it.
inline constexpr int kSideBySide = 16;

/// A row's bin times `kClasses` plus its class, which is its place in a table of counts.
using Cell = std::uint8_t;
static_assert(kBins * kClasses <= 256);

/// A row of a bootstrap sample.
struct Draw {
  int row, times;
};

struct Cut {
  /// The sum, over both sides, of the squared counts over the side's size. It rises as Gini's impurity falls.
  float purity = 0;
  /// Among the features that were given. -1 if none leaves two whole leaves.
  int feature = -1;
  int last_left_bin = 0;
  /// The draws up to there, by class.
  Shares left{};
};

/// By cell and feature. Zero between two calls.
using CountTable = std::array<int, std::size_t{kBins} * kClasses * kSideBySide>;

struct ForestKernels {
  /// For each value, how many of `edges` lie below it.
  void (*find_bins)(std::span<const float> edges, std::span<const float> values, int* bins);
  /// The first of the purest cuts. Each feature is given by its cells; `counts` are those of `draws` by class.
  Cut (*best_cut)(std::span<const Cell* const> features, std::span<const Draw> draws, const Shares& counts,
                  int leaf, CountTable& table);
};

ForestKernels forest_kernels(InstructionSet set);

}  // namespace neckline::stats
