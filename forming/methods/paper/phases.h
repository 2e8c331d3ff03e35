#pragma once

#include <array>

#include "stats/pca.h"
#include "stats/student_mixture.h"

namespace neckline::forming {

/// The paper's three phases of a test, found by PCA and a Student-t mixture in the embeddings of its frames.
class Phases {
 public:
  static constexpr int kNecking = 2;

  /// `time` is each frame's place in its own sequence, from 0 to 1. Throws `NumericError` if there are no three.
  Phases(const stats::Table& embeddings, const std::vector<double>& time);

  [[nodiscard]] const stats::Pca& pca() const { return pca_; }
  /// How many principal components the mixture uses.
  [[nodiscard]] int components() const { return components_; }
  /// For each embedding: homogeneous, transition and necking.
  [[nodiscard]] stats::Table memberships(const stats::Table& embeddings) const;

 private:
  stats::Pca pca_;
  int components_;
  stats::StudentMixture mixture_;
  std::array<int, 3> order_{};
};

}  // namespace neckline::forming
