#include "forming/methods/paper/phases.h"

#include <algorithm>

#include "engine/base/error.h"
#include "stats/ordered_states.h"
#include "stats/pca.h"
#include "stats/student_mixture.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// No more than the paper's rule asks. Where one component is enough, the second holds only the bend of the unit
/// sphere, along which the clusters are thin lines that a frame leaves in one step.
constexpr double kExplainedShare = 0.95;

/// Training draws each class towards one point. With a width of its own, the necking cluster would be as narrow as
/// training has left it, and a frame with one false match would fall out of it.
constexpr stats::MixtureOptions kMixtureOfSingleFrames{.shared_scale = true};
/// In an ordered sequence no frame can fall out, so each cluster has its own width. The transition then covers the
/// whole way from one class to the other. The ridge keeps the last small drift of a neck out of it.
constexpr stats::MixtureOptions kMixtureOfSequences{.ridge = 0.003};

/// By a Gaussian in travel, so that it means the same at any frame rate.
stats::Table averaged_over_travel(const EmbeddedTest& test) {
  constexpr double kSigmaMm = 0.1;
  // More neighbours would only take time.
  constexpr std::ptrdiff_t kMostPerSide = 128;
  const std::vector<double>& travel = test.travel_mm;
  stats::Table means;
  for (std::ptrdiff_t frame = 0; frame < std::ssize(travel); ++frame) {
    const auto first = std::ranges::lower_bound(travel, travel[frame] - 4 * kSigmaMm) - travel.begin();
    const auto end = std::ranges::upper_bound(travel, travel[frame] + 4 * kSigmaMm) - travel.begin();
    const std::ptrdiff_t stride = 1 + (end - first) / (2 * kMostPerSide);
    stats::Row& mean = means.emplace_back(test.frames[frame].size(), 0);
    double weights = 0;
    for (std::ptrdiff_t other = first + (frame - first) % stride; other < end; other += stride) {
      const double weight = std::exp(-std::pow((travel[other] - travel[frame]) / kSigmaMm, 2) / 2);
      for (std::size_t axis = 0; axis < mean.size(); ++axis) mean[axis] += weight * test.frames[other][axis];
      weights += weight;
    }
    for (double& value : mean) value /= weights;
  }
  return means;
}

/// The embeddings of all tests in a row, each with its place in its own test.
struct Pooled {
  stats::Table points;
  std::vector<double> time;

  void add(const stats::Table& rows, const std::vector<double>& places) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      points.push_back(rows[i]);
      time.push_back(places.empty() ? static_cast<double>(i) / static_cast<double>(rows.size() - 1) : places[i]);
    }
  }
};

/// Starts EM from time order: the frames are split by where they lie between the first and the last of them.
std::vector<int> first_clusters(const stats::Table& points, const std::vector<double>& time) {
  const auto mean_of = [&](double from, double to) {
    std::vector<double> values;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (time[i] >= from && time[i] <= to) values.push_back(points[i][0]);
    }
    return stats::mean(values);
  };
  const double early = mean_of(0, 0.1), late = mean_of(1, 1);
  std::vector<int> clusters;
  for (const stats::Row& point : points) {
    const double share = (point[0] - early) / (late - early);
    clusters.push_back((share > 0.15 ? 1 : 0) + (share > 0.85 ? 1 : 0));
  }
  if (std::ranges::count(clusters, 2) == 0) throw NumericError("the last frames do not differ from the first");
  return clusters;
}

/// The clusters' numbers, by rising mean time.
std::array<int, 3> order_in_time(const stats::Table& memberships, const std::vector<double>& time) {
  std::array<int, 3> order{0, 1, 2};
  std::ranges::sort(order, {}, [&](int number) {
    double sum = 0, weight = 0;
    for (std::size_t i = 0; i < time.size(); ++i) {
      sum += memberships[i][number] * time[i];
      weight += memberships[i][number];
    }
    return sum / weight;
  });
  return order;
}

}  // namespace

Clustering cluster_tests(std::span<const EmbeddedTest> tests, PaperVariant variant) {
  const bool published = variant == PaperVariant::published;
  std::vector<stats::Table> sequences;
  Pooled all;
  for (const EmbeddedTest& test : tests) {
    all.add(sequences.emplace_back(published ? test.frames : averaged_over_travel(test)), test.time);
    all.add(test.crops, test.time);
  }
  const stats::Pca pca = stats::fit_pca(all.points);
  const int components = pca.components_for(kExplainedShare);
  const stats::Table points = pca.project(all.points, components);
  stats::StudentMixture mixture = stats::fit_student_mixture(
      points, first_clusters(points, all.time), published ? kMixtureOfSingleFrames : kMixtureOfSequences);
  const std::array<int, 3> order = order_in_time(mixture.memberships(points), all.time);
  mixture.clusters = {mixture.clusters[order[0]], mixture.clusters[order[1]], mixture.clusters[order[2]]};
  // With equal weights, memberships are in proportion to the likelihoods.
  stats::StudentMixture unweighted = mixture;
  for (stats::StudentCluster& cluster : unweighted.clusters) cluster.weight = 1;

  Clustering clustering{.explained = {pca.explained.begin(), pca.explained.begin() + components}};
  const int shown = std::min(std::max(components, 2), static_cast<int>(pca.explained.size()));
  for (std::size_t i = 0; i < tests.size(); ++i) {
    Clustering::Test& test = clustering.tests.emplace_back();
    test.components = pca.project(sequences[i], shown);
    test.own_memberships = mixture.memberships(pca.project(tests[i].frames, components));
    test.memberships = published
                           ? test.own_memberships
                           : stats::ordered_states(unweighted.memberships(pca.project(sequences[i], components)));
  }
  return clustering;
}

}  // namespace neckline::forming
