#include "forming/stages/training_samples.h"

#include <algorithm>

#include "stats/scores.h"
#include "stats/summary.h"

namespace neckline::stages {
namespace {

/// A sheet that cracks without a local neck still has classes to learn, and a fast camera adds only similar
/// pictures.
constexpr int kLeastQuota = 48, kMostQuota = 600;

Turn turn_of(unsigned index, Random random) {
  constexpr double kDegree = std::numbers::pi / 180;
  const double angle = random.uniform(2, 12) * kDegree;
  return {(index & 1U) != 0, (index & 2U) != 0, index < 4 ? 0 : (index < 8 ? angle : -angle)};
}

/// The stream depends on the name, so that a specimen's draws stay the same when others are added or removed.
Random stream_of(const std::string& name, Random random) {
  for (const char letter : name) random = random.fork(static_cast<unsigned char>(letter));
  return random;
}

stats::ForestOptions search(const TrainingSamples& samples, const Grid& grid, Random random, ThreadPool& pool) {
  stats::ForestOptions best;
  if (samples.size() < 2) return best;
  double best_auc = -1;
  for (const int leaf : grid.leaves) {
    // One deep forest gives the answers for all depths.
    std::map<int, HeldOut> by_depth;
    for (std::size_t out = 0; out < samples.size(); ++out) {
      const TrainingSample& unseen = *samples[out];
      const stats::Forest forest =
          fit_forest(balanced_examples(all_but(samples, out)),
                     {.depth = std::ranges::max(grid.depths), .leaf = leaf}, random.fork(out), pool);
      for (const int depth : grid.depths)
        by_depth[depth].add(classify(forest, unseen.descriptor, unseen.recorded, depth), unseen);
    }
    for (const auto& [depth, held_out] : by_depth) {
      if (const double auc = held_out.auc(); auc > best_auc) {
        best_auc = auc;
        best = {.depth = depth, .leaf = leaf};
      }
    }
  }
  return best;
}

std::vector<AugmentedStage> as_recorded(const ImageStack& images) {
  std::vector<AugmentedStage> pictures(images.stages());
  for (int stage = 0; stage < images.stages(); ++stage) pictures[stage].stage = stage;
  return pictures;
}

/// One for each of `kin`.
std::vector<TrainingSample> samples_of(const Sequence& sequence, std::span<const Descriptor> kin, Random random) {
  const StageMarks majority = majority_of(sequence.ratings);
  std::vector<int> classes;
  std::array<std::vector<int>, stats::kClasses> pictures;
  for (int stage = 0; stage < sequence.stages(); ++stage) {
    classes.push_back(majority.class_at(stage));
    for (int turn = 0; turn < kTurns; ++turn) pictures[classes.back()].push_back(stage * kTurns + turn);
  }
  const int quota = std::clamp(static_cast<int>(pictures[2].size() / 2), kLeastQuota, kMostQuota);
  std::vector<TrainingSample> samples;
  for (std::vector<float>& recorded : describe(kin, sequence.images, as_recorded(sequence.images)))
    samples.push_back(
        {.descriptor = kin[samples.size()], .recorded = std::move(recorded), .classes = classes, .quota = quota});
  random = stream_of(sequence.result.entry.name, random);
  for (int kind = 0; kind < stats::kClasses; ++kind) {
    std::vector<int>& left = pictures[kind];
    std::vector<AugmentedStage> drawn;
    for (int i = 0; i < quota && i < std::ssize(left); ++i) {
      std::swap(left[i], left[i + random.below(left.size() - i)]);
      drawn.push_back({left[i] / kTurns, turn_of(left[i] % kTurns, random.fork(left[i]))});
    }
    std::vector<std::vector<float>> values = describe(kin, sequence.images, drawn);
    for (std::size_t i = 0; i < kin.size(); ++i) samples[i].drawn[kind] = std::move(values[i]);
  }
  return samples;
}

}  // namespace

stats::Examples balanced_examples(const TrainingSamples& samples) {
  const Descriptor& descriptor = samples.front()->descriptor;
  stats::Examples examples{.columns = descriptor.columns()};
  std::size_t rows = 0;
  for (const auto& sample : samples) rows += static_cast<std::size_t>(sample->quota) * descriptor.area->patches();
  const std::size_t values = rows * examples.columns;
  examples.values.reserve(stats::kClasses * values);
  for (int kind = 0; kind < stats::kClasses; ++kind) {
    const std::size_t first = examples.values.size();
    for (const auto& sample : samples)
      examples.values.insert(examples.values.end(), sample->drawn[kind].begin(), sample->drawn[kind].end());
    const std::size_t distinct = examples.values.size() - first;
    if (distinct == 0) continue;
    examples.values.resize(first + values);
    for (std::size_t i = first + distinct; i < first + values; ++i)
      examples.values[i] = examples.values[i - distinct];
    examples.classes.insert(examples.classes.end(), rows, kind);
  }
  return examples;
}

std::vector<float> recorded_features(const ImageStack& images, const Descriptor& descriptor) {
  return std::move(describe({&descriptor, 1}, images, as_recorded(images)).front());
}

std::vector<stats::Shares> classify(const stats::Forest& forest, const Descriptor& descriptor,
                                    std::span<const float> features, int depth) {
  const std::vector<stats::Shares> rows = forest.predict(features, depth);
  const int patches = descriptor.area->patches();
  std::vector<stats::Shares> means(rows.size() / patches);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int kind = 0; kind < stats::kClasses; ++kind)
      means[row / patches][kind] += rows[row][kind] / static_cast<float>(patches);
  }
  return means;
}

void HeldOut::add(const std::vector<stats::Shares>& shares, const TrainingSample& sample) {
  probabilities.insert(probabilities.end(), shares.begin(), shares.end());
  classes.insert(classes.end(), sample.classes.begin(), sample.classes.end());
}

double HeldOut::auc() const {
  std::array<double, stats::kClasses> areas{};
  for (int kind = 0; kind < stats::kClasses; ++kind) {
    stats::Row members, others;
    for (std::size_t i = 0; i < classes.size(); ++i)
      (classes[i] == kind ? members : others).push_back(probabilities[i][kind]);
    areas[kind] = stats::roc_area(members, others);
  }
  return stats::mean(areas);
}

Grid search_grid(bool quick) {
  if (quick) return {{15, 30}, {12, 2}};
  return {{15, 20, 25, 30}, {12, 10, 8, 6, 4, 2}};
}

TunedForest tuned_forest(const TrainingSamples& samples, const Grid& grid, Random random, ThreadPool& pool) {
  const stats::ForestOptions options = search(samples, grid, random.fork(1), pool);
  return {options, fit_forest(balanced_examples(samples), options, random.fork(2), pool)};
}

TrainingSamples training_samples_of(const Geometry& geometry, const Descriptor& descriptor, Random random) {
  return training_samples_of(geometry, std::span(&descriptor, 1), random).front();
}

std::vector<TrainingSamples> training_samples_of(const Geometry& geometry, std::span<const Descriptor> kin,
                                                 Random random) {
  std::vector<TrainingSamples> samples(kin.size());
  for (const Sequence* sequence : geometry.labelled) {
    auto own = samples.begin();
    for (TrainingSample& sample : samples_of(*sequence, kin, random.fork(0)))
      (own++)->push_back(std::make_shared<TrainingSample>(std::move(sample)));
  }
  return samples;
}

TrainingSamples all_but(TrainingSamples samples, std::size_t left_out) {
  samples.erase(samples.begin() + static_cast<std::ptrdiff_t>(left_out));
  return samples;
}

}  // namespace neckline::stages
