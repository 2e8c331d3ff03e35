#pragma once

// The paper's three phases of a test, found by PCA and a Student-t mixture in the embeddings of its frames.
//
// The paper treats each frame by itself. By default we also use time: the embeddings are averaged over a little
// travel, and a test passes through the phases in their order and never returns.

#include <array>
#include <span>

#include "forming/methods/recipe.h"
#include "stats/table.h"

namespace neckline::forming {

inline constexpr auto kPhaseNames = std::to_array({"homogeneous", "transition", "necking"});

/// The embeddings of one test.
struct EmbeddedTest {
  /// One for each frame.
  stats::Table frames;
  /// It never falls. The published variant does not use it.
  std::vector<double> travel_mm;
  /// Of random crops. They only help to place the clusters, and may be missing.
  stats::Table crops;
  /// Each frame's place in its test, from 0 to 1. If it is empty, the frames are evenly spread.
  std::vector<double> time;
};

/// The phases of some tests of one geometry.
struct Clustering {
  /// Each has a row for each frame. As published, `memberships` are the frames' own.
  struct Test {
    stats::Table memberships, own_memberships;
    /// The first principal components: those that the mixture uses, but at least two if there are so many.
    stats::Table components;
  };

  std::vector<Test> tests;
  /// The shares of the variance, of the components that the mixture uses.
  stats::Row explained;
};

/// Throws `NumericError` if there are no three phases.
Clustering cluster_tests(std::span<const EmbeddedTest> tests, PaperVariant variant);

}  // namespace neckline::forming
