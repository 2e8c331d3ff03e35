#include "forming/stages/cross_validation.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::stages {
namespace {

/// One descriptor on one geometry. The lists have an entry for each labelled sequence.
struct Folds {
  std::vector<std::vector<stats::Shares>> probabilities;
  std::vector<stats::ForestOptions> options;
  double auc = NAN;
};

Folds run_folds(const TrainingSamples& samples, const Grid& grid, Random random, ThreadPool& pool) {
  Folds folds;
  HeldOut held_out;
  for (std::size_t out = 0; out < samples.size(); ++out) {
    const TrainingSample& unseen = *samples[out];
    const TunedForest tuned = tuned_forest(all_but(samples, out), grid, random, pool);
    folds.options.push_back(tuned.options);
    held_out.add(folds.probabilities.emplace_back(classify(tuned.forest, unseen.descriptor, unseen.recorded)),
                 unseen);
  }
  folds.auc = held_out.auc();
  return folds;
}

/// Groups the indices of descriptors with the same family and side, which share most of their work.
std::vector<std::vector<std::size_t>> kin_among(const std::vector<Descriptor>& descriptors) {
  std::map<std::pair<int, std::string>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < descriptors.size(); ++i)
    groups[{descriptors[i].area->side, descriptors[i].feature->family}].push_back(i);
  const auto lists = std::views::values(groups);
  return {lists.begin(), lists.end()};
}

DescriptorScore score_of(const Descriptor& descriptor, const std::vector<Geometry*>& geometries,
                         std::span<const Folds> folds) {
  std::vector<double> plain, biaxial;
  for (std::size_t i = 0; i < geometries.size(); ++i)
    (geometries[i]->biaxial ? biaxial : plain).push_back(folds[i].auc);
  return {descriptor, stats::mean(plain), stats::mean(biaxial)};
}

}  // namespace

CrossValidation cross_validate(Study& study, const std::vector<Descriptor>& descriptors, bool quick, Random random,
                               ThreadPool& pool, const Progress& progress) {
  std::vector<Geometry*> geometries;
  for (Geometry& geometry : study.geometries) {
    if (geometry.labelled.size() >= 2) {
      geometries.push_back(&geometry);
    } else {
      for (Sequence* alone : geometry.labelled)
        alone->refusal = text("no other specimen of {} is labelled", geometry.name);
    }
  }
  const std::size_t count = geometries.size();
  std::vector<Folds> folds(descriptors.size() * count);
  const std::vector<std::vector<std::size_t>> groups = kin_among(descriptors);
  // Whole folds run in parallel, since features take as long as trees.
  for_each_with_progress(pool, static_cast<int>(groups.size() * count), progress, [&](int item, int) {
    const std::vector<std::size_t>& group = groups[item / count];
    std::vector<Descriptor> kin(group.size());
    std::ranges::transform(group, kin.begin(), [&](std::size_t number) { return descriptors[number]; });
    std::vector<TrainingSamples> samples = training_samples_of(*geometries[item % count], kin, random);
    ThreadPool alone(1);
    for (std::size_t i = 0; i < group.size(); ++i)
      folds[group[i] * count + item % count] =
          run_folds(std::exchange(samples[i], {}), quick ? Grid() : search_grid(false), random, alone);
  });
  CrossValidation outcome;
  for (std::size_t i = 0; i < descriptors.size(); ++i)
    outcome.ranking.push_back(score_of(descriptors[i], geometries, std::span(folds).subspan(i * count, count)));
  const auto merit = [](const DescriptorScore& score) {
    return std::isnan(score.auc) ? score.biaxial_auc : score.auc;
  };
  if (std::isnan(merit(outcome.ranking.front())))
    throw InputError("cross-validation needs a geometry with two labelled specimens, and stages of two classes");

  const auto first =
      static_cast<std::size_t>(std::ranges::max_element(outcome.ranking, {}, merit) - outcome.ranking.begin());
  const std::span<Folds> best = std::span(folds).subspan(first * count, count);
  for (std::size_t i = 0; i < count; ++i) {
    if (quick)
      best[i] = run_folds(training_samples_of(*geometries[i], descriptors[first], random), search_grid(true),
                          random, pool);
    outcome.auc_by_geometry[geometries[i]->name] = best[i].auc;
    for (std::size_t out = 0; out < best[i].options.size(); ++out) {
      Sequence& sequence = *geometries[i]->labelled[out];
      outcome.options[sequence.result.entry.name] = best[i].options[out];
      sequence.take_answer(best[i].probabilities[out]);
    }
  }
  outcome.best = score_of(descriptors[first], geometries, best);
  std::ranges::stable_sort(outcome.ranking, std::greater<>(), merit);
  return outcome;
}

}  // namespace neckline::stages
