#pragma once

// A mixture of multivariate Student-t distributions, fitted by EM after Peel and McLachlan (2000).
//
// A t distribution is a Gaussian whose precision is scaled by a hidden gamma variable u. The E step gives each
// observation its membership in each cluster and its expected u = (dof + d) / (dof + distance²), which is small for
// an outlier. The M step takes means and scale matrices weighted by both, and solves for the degrees of freedom.

#include <span>

#include "stats/table.h"

namespace neckline::stats {

struct StudentCluster {
  double weight = 0;
  Row mean;
  /// The covariance is this times dof / (dof - 2).
  Table scale;
  double dof = 0;
};

struct MixtureOptions {
  int most_rounds = 500;
  /// Change in the mean log likelihood at which EM stops.
  double tolerance = 1e-7;
  /// Added to the diagonal of each scale matrix, as a share of the data's variance. It keeps a cluster from
  /// collapsing onto a point or a line.
  double ridge = 1e-6;
  /// Whether all clusters have one scale matrix, pooled from their own.
  bool shared_scale = false;
  double least_dof = 1, most_dof = 200;
};

struct StudentMixture {
  std::vector<StudentCluster> clusters;
  /// Per observation.
  double log_likelihood = 0;
  int rounds = 0;
  bool converged = false;

  /// One row per observation, which sums to 1.
  [[nodiscard]] Table memberships(const Table& data) const;
};

/// `start` assigns each observation to a cluster, numbered from 0, to begin with.
StudentMixture fit_student_mixture(const Table& data, std::span<const int> start,
                                   const MixtureOptions& options = {});

}  // namespace neckline::stats
