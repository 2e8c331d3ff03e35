#pragma once

// Breiman's random forest (2001), for up to four classes.
//
// Each tree grows on a bootstrap sample. A node tries the root of the number of features, and takes the split of
// least Gini impurity. Features are first cut into 64 bins of equal count, so that a node only has to count its
// rows and never sorts them.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/base/random.h"
#include "engine/base/thread_pool.h"

namespace neckline::stats {

inline constexpr int kClasses = 4;
/// Of each class.
using Shares = std::array<float, kClasses>;

struct Examples {
  int columns = 0;
  /// Row by row.
  std::vector<float> values;
  std::vector<std::uint8_t> classes;
};

struct ForestOptions {
  int trees = 200;
  int depth = 20;
  /// The fewest draws of the bootstrap sample that a leaf may hold.
  int leaf = 6;
};

struct Forest {
  struct Node {
    /// -1 in a leaf.
    int feature = -1;
    float threshold = 0;
    /// For values up to the threshold; the next node is for the others. It lies after this one.
    int child = 0;
    Shares shares{};
  };
  using Tree = std::vector<Node>;

  int columns = 0;
  std::vector<Tree> trees;

  /// For each row of `values`, the mean of the trees' shares. With `depth`, as if they had grown no deeper.
  [[nodiscard]] std::vector<Shares> predict(std::span<const float> values, int depth = INT32_MAX) const;
};

/// Each tree has its own random stream, so the threads change nothing. Throws `NumericError` for a value that is
/// not finite.
Forest fit_forest(const Examples& examples, const ForestOptions& options, Random random, ThreadPool& pool);

}  // namespace neckline::stats
