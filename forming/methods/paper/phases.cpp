#include "forming/methods/paper/phases.h"

#include <algorithm>

#include "engine/base/error.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// No more than the paper's rule asks. Where one component is enough, the second holds only the bend of the unit
/// sphere, along which the clusters are thin lines that a frame leaves in one step.
constexpr double kExplainedShare = 0.95;

/// Training draws each class towards one point. With a width of its own, the necking cluster would be as narrow as
/// training has left it, and a frame with one false match would fall out of it.
constexpr stats::MixtureOptions kMixture{.shared_scale = true};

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
  if (std::ranges::count(clusters, Phases::kNecking) == 0)
    throw NumericError("the last frames do not differ from the first");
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

Phases::Phases(const stats::Table& embeddings, const std::vector<double>& time)
    : pca_(stats::fit_pca(embeddings)), components_(pca_.components_for(kExplainedShare)) {
  const stats::Table points = pca_.project(embeddings, components_);
  mixture_ = stats::fit_student_mixture(points, first_clusters(points, time), kMixture);
  order_ = order_in_time(mixture_.memberships(points), time);
}

stats::Table Phases::memberships(const stats::Table& embeddings) const {
  stats::Table rows = mixture_.memberships(pca_.project(embeddings, components_));
  for (stats::Row& row : rows) row = {row[order_[0]], row[order_[1]], row[order_[2]]};
  return rows;
}

}  // namespace neckline::forming
