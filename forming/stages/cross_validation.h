#pragma once

// Leave one sequence out, geometry by geometry (sections 4.4.3 and 5.2).

#include "forming/stages/training_samples.h"

namespace neckline::stages {

struct DescriptorScore {
  Descriptor descriptor;
  /// Means over the geometries up to plane strain, and over the biaxial ones. NaN if there is none.
  double auc = NAN, biaxial_auc = NAN;
};

struct CrossValidation {
  /// The best first: by `auc`, or without one by `biaxial_auc`.
  std::vector<DescriptorScore> ranking;
  /// The best descriptor after its grid search. The members below belong to it too.
  DescriptorScore best;
  std::map<std::string, double> auc_by_geometry;
  /// By the specimen that was left out.
  std::map<std::string, stats::ForestOptions> options;
};

/// Gives each labelled sequence the best descriptor's answer, from a forest that has seen only the others of its
/// geometry. With `quick`, only that descriptor gets a grid search, and a small one. Throws `InputError` if no
/// geometry has two sequences that show two classes.
CrossValidation cross_validate(Study& study, const std::vector<Descriptor>& descriptors, bool quick, Random random,
                               ThreadPool& pool, const Progress& progress = {});

}  // namespace neckline::stages
