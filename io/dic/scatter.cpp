#include "io/dic/scatter.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <nanoflann.hpp>

#include "io/dic/point_table.h"

namespace neckline::io {
namespace {

constexpr std::size_t kFitted = 20;
/// No measured length comes near this, and squares of larger ones could overflow.
constexpr double kFarthest = 1e12;

using Cloud = Eigen::Matrix<double, Eigen::Dynamic, 3, Eigen::RowMajor>;

}  // namespace

struct Scatter::Index {
  std::vector<int> points;
  Cloud cloud;
  std::optional<nanoflann::KDTreeEigenMatrixAdaptor<Cloud, 3>> tree;
  /// The normal, and then the two axes of the plane.
  Eigen::Matrix3d axes;
  double unevenness = NAN;

  [[nodiscard]] std::vector<Near> nearest(const Vector& place, std::size_t most) const {
    if (!tree || !(distance(place, {}) < kFarthest)) return {};
    std::array<Eigen::Index, kFitted> rows{};
    std::array<double, kFitted> squared{};
    std::vector<Near> found(
        tree->index->knnSearch(place.data(), std::min(most, kFitted), rows.data(), squared.data()));
    for (std::size_t i = 0; i < found.size(); ++i) found[i] = {static_cast<int>(rows[i]), std::sqrt(squared[i])};
    return found;
  }
};

Scatter::Scatter(const std::vector<Vector>& places) : index_(std::make_unique<Index>()) {
  auto& [points, cloud, tree, axes, unevenness] = *index_;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (distance(places[i], {}) < kFarthest) points.push_back(static_cast<int>(i));
  }
  if (points.empty()) return;
  cloud.resize(std::ssize(points), 3);
  for (Eigen::Index i = 0; i < cloud.rows(); ++i) cloud.row(i) = Eigen::RowVector3d(places[points[i]].data());
  tree.emplace(3, std::cref(cloud));
  const Cloud centred = cloud.rowwise() - cloud.colwise().mean();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> plane;
  axes = plane.computeDirect(centred.transpose().lazyProduct(centred)).eigenvectors();
  unevenness = std::sqrt(std::max(plane.eigenvalues()[0], 0.0) / static_cast<double>(cloud.rows()));
}

Scatter::~Scatter() = default;

double Scatter::unevenness() const { return index_->unevenness; }

double Scatter::spacing() const {
  const Cloud& cloud = index_->cloud;
  std::vector<double> distances;
  for (Eigen::Index i = 0; cloud.rows() > 4 && i < cloud.rows(); i += 1 + cloud.rows() / 500)
    distances.push_back(index_->nearest({cloud(i, 0), cloud(i, 1), cloud(i, 2)}, 5).back().distance);
  return median_of(std::move(distances));
}

std::vector<Scatter::Near> Scatter::nearest(const Vector& place, std::size_t most) const {
  std::vector<Near> found = index_->nearest(place, most);
  for (Near& near : found) near.point = index_->points[near.point];
  return found;
}

std::vector<Scatter::Tap> Scatter::fit(const Vector& place) const {
  using Terms = Eigen::Matrix<double, 6, 1>;
  const std::vector<Near> near = index_->nearest(place, kFitted);
  if (near.size() < kFitted || !(near.back().distance > 0)) return {};
  const double reach = near.back().distance;
  std::array<Terms, kFitted> weighted;
  Eigen::Matrix<double, 6, 6> moments = 1e-7 * Eigen::Matrix<double, 6, 6>::Identity();
  for (std::size_t i = 0; i < kFitted; ++i) {
    const Eigen::Vector3d offset = index_->axes.transpose() *
                                   (index_->cloud.row(near[i].point).transpose() - Eigen::Vector3d(place.data())) /
                                   reach;
    const Terms terms(1, offset[1], offset[2], offset[1] * offset[1], offset[1] * offset[2], offset[2] * offset[2]);
    // The weight is almost zero at the edge, so the fit does not jump when the twentieth neighbour changes.
    weighted[i] = std::exp(-7 * offset.squaredNorm()) * terms;
    moments += weighted[i] * terms.transpose();
  }
  const Eigen::Matrix<double, 6, 3> solved = moments.llt().solve(Eigen::Matrix<double, 6, 3>::Identity());
  std::vector<Tap> taps;
  double gain = 0;
  for (std::size_t i = 0; i < kFitted; ++i) {
    const Eigen::Vector3d share = solved.transpose() * weighted[i];
    taps.push_back({index_->points[near[i].point], share[0], share[1] / reach, share[2] / reach});
    gain += std::abs(share[0]);
  }
  // Large shares of both signs mean that the fit reaches out beyond its points.
  return gain < 2 ? taps : std::vector<Tap>();
}

Gram gram_of(const std::vector<Scatter::Tap>& taps, const std::vector<Vector>& places) {
  Eigen::Vector3d along_x = Eigen::Vector3d::Zero(), along_y = Eigen::Vector3d::Zero();
  for (const Scatter::Tap& tap : taps) {
    const Eigen::Vector3d offset =
        Eigen::Vector3d(places[tap.point].data()) - Eigen::Vector3d(places[taps.front().point].data());
    along_x += tap.slope_x * offset;
    along_y += tap.slope_y * offset;
  }
  return {along_x.squaredNorm(), along_x.dot(along_y), along_y.squaredNorm()};
}

}  // namespace neckline::io
