#pragma once

// From labelled sequences to a forest (sections 4.4.1 and 4.4.3).

#include <span>

#include "forming/stages/features.h"
#include "forming/stages/study.h"

namespace neckline::stages {

/// Four flips, each as it is and at two small angles.
inline constexpr int kTurns = 12;

/// One sequence's features. It depends on no other, so all folds can share it.
struct TrainingSample {
  Descriptor descriptor;
  /// The features of every stage as it was recorded, with the majority's class. Only for scoring.
  std::vector<float> recorded;
  std::vector<int> classes;
  /// How many pictures it should give per class: half of its augmented pictures of local necking, within bounds.
  int quota = 0;
  /// By class: at most that many, drawn from the augmented pictures. Only for training.
  std::array<std::vector<float>, stats::kClasses> drawn;
};

using TrainingSamples = std::vector<std::shared_ptr<const TrainingSample>>;

/// One for each of its labelled sequences.
TrainingSamples training_samples_of(const Geometry& geometry, const Descriptor& descriptor, Random random);
/// The same for each of several descriptors of one family and side.
std::vector<TrainingSamples> training_samples_of(const Geometry& geometry, std::span<const Descriptor> kin,
                                                 Random random);
TrainingSamples all_but(TrainingSamples samples, std::size_t left_out);

/// Gives the same number of rows for each class that occurs. A class with too few rows is repeated.
stats::Examples balanced_examples(const TrainingSamples& samples);

/// The features of every stage, without augmentation.
std::vector<float> recorded_features(const ImageStack& images, const Descriptor& descriptor);

/// For each stage, the mean over its patches.
std::vector<stats::Shares> classify(const stats::Forest& forest, const Descriptor& descriptor,
                                    std::span<const float> features, int depth = INT32_MAX);

/// Stages that a forest has not seen.
struct HeldOut {
  std::vector<stats::Shares> probabilities;
  std::vector<int> classes;

  void add(const std::vector<stats::Shares>& shares, const TrainingSample& sample);
  /// The mean, over the classes that occur, of each one's AUC against the rest. NaN if only one does.
  [[nodiscard]] double auc() const;
};

/// The depths and leaf sizes to choose from.
struct Grid {
  std::vector<int> depths, leaves;
};

Grid search_grid(bool quick);

struct TunedForest {
  stats::ForestOptions options;
  stats::Forest forest;
};

/// A forest on all of `samples`, with the options that gave the highest AUC when each was left out in turn. They
/// are the defaults if the grid is empty, or there is only one sample.
TunedForest tuned_forest(const TrainingSamples& samples, const Grid& grid, Random random, ThreadPool& pool);

}  // namespace neckline::stages
