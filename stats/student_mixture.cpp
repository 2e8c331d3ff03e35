#include "stats/student_mixture.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

#include "stats/eigen_table.h"

namespace neckline::stats {
namespace {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::MatrixXd;

constexpr double kFirstDof = 10;

/// Rows are observations, columns are clusters.
struct Expectation {
  ArrayXXd membership, precision;
  double log_likelihood = 0;
};

Expectation expect(const MatrixXd& x, const std::vector<StudentCluster>& clusters) {
  const auto dimensions = static_cast<double>(x.rows());
  ArrayXXd log_density(x.cols(), clusters.size());
  Expectation result{.precision = log_density};
  for (Eigen::Index k = 0; k < log_density.cols(); ++k) {
    const auto& [weight, mean, scale, dof] = clusters[k];
    if (std::ssize(mean) != x.rows()) throw ShapeError("mixture: the data has another number of dimensions");
    const Eigen::LLT<MatrixXd> root(columns_of(scale));
    if (root.info() != Eigen::Success) throw NumericError("mixture: a cluster has collapsed");
    const MatrixXd whitened = root.matrixL().solve(MatrixXd(x.colwise() - columns_of({mean}).col(0)));
    const ArrayXd distance_squared = whitened.colwise().squaredNorm();
    const double constant = std::log(weight) + Eigen::numext::lgamma((dof + dimensions) / 2) -
                            Eigen::numext::lgamma(dof / 2) - dimensions / 2 * std::log(dof * std::numbers::pi) -
                            root.matrixLLT().diagonal().array().log().sum();
    log_density.col(k) = constant - (dof + dimensions) / 2 * (distance_squared / dof).log1p();
    result.precision.col(k) = (dof + dimensions) / (dof + distance_squared);
  }
  const ArrayXd largest = log_density.rowwise().maxCoeff();
  result.membership = (log_density.colwise() - largest).exp();
  const ArrayXd total = result.membership.rowwise().sum();
  result.membership.colwise() /= total;
  result.log_likelihood = (largest + total.log()).mean();
  return result;
}

/// Solves Peel and McLachlan's equation for the degrees of freedom, whose left side falls as they grow.
double next_dof(double old_dof, double dimensions, double mean_log_u_less_u, const MixtureOptions& options) {
  const auto gap = [](double dof) { return std::log(dof / 2) - Eigen::numext::digamma(dof / 2); };
  const double wanted = gap(old_dof + dimensions) - 1 - mean_log_u_less_u;
  double low = options.least_dof, high = options.most_dof;
  for (int round = 0; round < 50; ++round) {
    const double middle = std::sqrt(low * high);
    (gap(middle) > wanted ? low : high) = middle;
  }
  return low;
}

StudentCluster maximise(const MatrixXd& x, const ArrayXd& membership, const ArrayXd& precision, double ridge) {
  const double size = membership.sum();
  if (!(size > 1e-6)) throw NumericError("mixture: a cluster has no members");
  const Eigen::VectorXd weights = membership * precision;
  const Eigen::VectorXd mean = x * weights / weights.sum();
  const MatrixXd centred = x.colwise() - mean;
  MatrixXd scale = centred * weights.asDiagonal() * centred.transpose() / size;
  scale.diagonal().array() += ridge;
  return {.weight = size / static_cast<double>(x.cols()),
          .mean = row_of(mean),
          .scale = table_of(scale),
          .dof = kFirstDof};
}

void pool_scales(std::vector<StudentCluster>& clusters) {
  MatrixXd pooled = 0 * columns_of(clusters.front().scale);
  for (const StudentCluster& cluster : clusters) pooled += cluster.weight * columns_of(cluster.scale);
  for (StudentCluster& cluster : clusters) cluster.scale = table_of(pooled);
}

}  // namespace

Table StudentMixture::memberships(const Table& data) const {
  return table_of(expect(columns_of(data), clusters).membership.transpose());
}

StudentMixture fit_student_mixture(const Table& data, std::span<const int> start, const MixtureOptions& options) {
  const MatrixXd x = columns_of(data);
  if (start.size() != data.size() || std::ranges::min(start) < 0)
    throw ShapeError("mixture: each observation needs a first cluster");
  const double ridge =
      options.ridge * (x.colwise() - x.rowwise().mean()).squaredNorm() / static_cast<double>(x.cols());

  StudentMixture mixture;
  const Eigen::Map<const Eigen::ArrayXi> labels(start.data(), x.cols());
  for (int k = 0; k <= labels.maxCoeff(); ++k) {
    mixture.clusters.push_back(maximise(x, (labels == k).cast<double>(), ArrayXd::Ones(x.cols()), ridge));
  }
  if (options.shared_scale) pool_scales(mixture.clusters);
  Expectation expected = expect(x, mixture.clusters);
  while (!mixture.converged && mixture.rounds < options.most_rounds) {
    for (Eigen::Index k = 0; k < expected.membership.cols(); ++k) {
      const ArrayXd membership = expected.membership.col(k), u = expected.precision.col(k);
      const double old_dof = mixture.clusters[k].dof;
      mixture.clusters[k] = maximise(x, membership, u, ridge);
      mixture.clusters[k].dof = next_dof(old_dof, static_cast<double>(x.rows()),
                                         (membership * (u.log() - u)).sum() / membership.sum(), options);
    }
    if (options.shared_scale) pool_scales(mixture.clusters);
    const double before = expected.log_likelihood;
    expected = expect(x, mixture.clusters);
    mixture.converged = std::abs(expected.log_likelihood - before) < options.tolerance;
    ++mixture.rounds;
  }
  mixture.log_likelihood = expected.log_likelihood;
  return mixture;
}

}  // namespace neckline::stats
