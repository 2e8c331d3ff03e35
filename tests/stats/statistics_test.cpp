#include <gmock/gmock.h>

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "stats/curves.h"
#include "stats/pca.h"
#include "stats/student.h"
#include "stats/student_mixture.h"
#include "stats/summary.h"

namespace neckline::stats {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

TEST(Curves, FindTheKneeOfTwoLinesOnUnevenSteps) {
  const Row x{0, 1, 2, 4, 5, 5.5, 6, 6.2, 6.4};
  Row y;
  for (const double at : x) y.push_back(1 + 0.1 * at + 3 * std::max(at - 4.6, 0.0));
  EXPECT_NEAR(knee_of(x, y), 4.6, 1e-9);
  std::ranges::reverse(y);
  EXPECT_TRUE(std::isnan(knee_of(x, y)));
}

TEST(Curves, FitAParabolaFarFromTheOrigin) {
  const Parabola fit = fit_parabola(Row{99, 100, 102, 103}, Row{3, 1, 9, 99}, Row{1, 1, 1, 0});
  EXPECT_NEAR(fit.vertex(), 100, 1e-9);
  EXPECT_NEAR(fit.at(103), 19, 1e-9);
}

TEST(Summary, ExtremesPassOverWhatIsMissing) {
  std::vector<float> values(37, NAN);
  EXPECT_THAT(extremes_of(values), ::testing::Each(::testing::IsNan()));
  values[3] = 2;
  values[19] = 7;
  values[35] = -1;
  EXPECT_EQ(extremes_of(values), (std::array<float, 2>{-1, 7}));
}

TEST(Student, FollowsItsTable) {
  for (const auto& [freedom, t] : {std::pair(1, 12.706), {2, 4.303}, {7, 2.365}, {30, 2.042}, {1000, 1.962}})
    EXPECT_NEAR(student_quantile(0.975, freedom), t, 1e-3);
  EXPECT_NEAR(student_below(-1, 1), 0.25, 1e-6);
  EXPECT_TRUE(std::isnan(student_quantile(0.975, 0)));
}

TEST(Student, ToleranceFactorsFollowTheirTable) {
  for (const auto& [count, factor] : {std::pair(2, 20.581), {3, 6.155}, {10, 2.355}, {30, 1.777}})
    EXPECT_NEAR(tolerance_factor(0.9, 0.95, count, count - 1), factor, 2e-3);
  EXPECT_NEAR(tolerance_factor(0.99, 0.95, 10, 9), 3.981, 2e-3);
}

TEST(Summary, PercentilesInterpolateAndSkipMissingValues) {
  EXPECT_FLOAT_EQ(percentile({4, NAN, 1, 3, 2}, 25), 1.75F);
  EXPECT_FLOAT_EQ(percentile({4, 1}, 100), 4);
  EXPECT_TRUE(std::isnan(median({NAN})));
  EXPECT_DOUBLE_EQ(standard_deviation(Row{1, NAN, 3}), std::sqrt(2.0));
}

TEST(Summary, FitsLinesAndRisingSequences) {
  const Line line = fit_line(Row{0, 1, 2}, Row{1, 4, 5});
  EXPECT_DOUBLE_EQ(line.slope, 2);
  EXPECT_NEAR(line.error, 2.0 / 3, 1e-12);
  EXPECT_EQ(isotonic(Row{1, 4, 3, 2, 5}), (Row{1, 3, 3, 3, 5}));
  EXPECT_DOUBLE_EQ(index_reaching(Row{1, 3, 3, 5}, 4), 2.5);
  EXPECT_DOUBLE_EQ(interpolate(Row{1, 3, 3, 5}, 2.5), 4);
}

TEST(Pca, FindsTheAxesOfAnEllipse) {
  // Half axes 10 along (0.6, 0.8) and 5 along (0.8, -0.6), about (1, 2).
  const Table data{{7, 10}, {-5, -6}, {5, -1}, {-3, 5}};
  const Pca pca = fit_pca(data);
  EXPECT_THAT(pca.components[0], Pointwise(DoubleNear(1e-12), {0.6, 0.8}));
  EXPECT_THAT(pca.explained, Pointwise(DoubleNear(1e-12), {0.8, 0.2}));
  EXPECT_THAT(pca.project(data, 2)[2], Pointwise(DoubleNear(1e-12), {0.0, 5.0}));
  EXPECT_EQ(pca.components_for(0.75), 1);
  EXPECT_EQ(pca.components_for(0.95), 2);
}

TEST(Pca, RefusesDataWithoutAnAnswer) {
  EXPECT_THROW(fit_pca({{1, 2}, {1, 2}}), NumericError);
  EXPECT_THROW(fit_pca({{1, NAN}, {0, 2}}), NumericError);
  EXPECT_THROW(fit_pca({{1, 2}, {1}}), ShapeError);
}

Row draw(const StudentCluster& cluster, Random& random) {
  double chi_squared = 0;
  for (int i = 0; i < cluster.dof; ++i) chi_squared += std::pow(random.normal(), 2);
  const double spread = std::sqrt(cluster.dof / chi_squared), a = random.normal(), b = random.normal();
  const double root = std::sqrt(cluster.scale[0][0]), slant = cluster.scale[0][1] / root;
  return {cluster.mean[0] + spread * root * a,
          cluster.mean[1] + spread * (slant * a + std::sqrt(cluster.scale[1][1] - slant * slant) * b)};
}

TEST(StudentMixture, RecoversKnownParametersFromAPoorStart) {
  const std::vector<StudentCluster> wanted{{0.5, {0, 0}, {{1, 0.4}, {0.4, 0.5}}, 3},
                                           {0.3, {8, 1}, {{0.5, 0}, {0, 2}}, 8},
                                           {0.2, {3, 9}, {{1, -0.5}, {-0.5, 1}}, 5}};
  Random random(7);
  Table data;
  std::vector<int> start;
  for (int k = 0; k < 3; ++k) {
    for (int i = 0; i < wanted[k].weight * 30'000; ++i) {
      data.push_back(draw(wanted[k], random));
      start.push_back(random.chance(0.4) ? random.below(3) : k);
    }
  }
  const StudentMixture mixture = fit_student_mixture(data, start);
  EXPECT_TRUE(mixture.converged);
  for (int k = 0; k < 3; ++k) {
    const StudentCluster& got = mixture.clusters[k];
    EXPECT_NEAR(got.weight, wanted[k].weight, 0.005);
    EXPECT_THAT(got.mean, Pointwise(DoubleNear(0.05), wanted[k].mean));
    for (int row = 0; row < 2; ++row)
      EXPECT_THAT(got.scale[row], Pointwise(DoubleNear(0.08), wanted[k].scale[row]));
    // Three times the scatter of the estimate between samples of this size.
    EXPECT_NEAR(got.dof, wanted[k].dof, 0.03 * wanted[k].dof * wanted[k].dof);
  }
  EXPECT_GT(mixture.memberships({{8, 1}})[0][1], 0.99);
}

TEST(StudentMixture, PoolsASharedScaleByTheClustersWeights) {
  Random random(7);
  Table data;
  std::vector<int> start;
  for (int i = 0; i < 20'000; ++i) {
    start.push_back(i % 4 == 0 ? 1 : 0);
    data.push_back({start.back() == 1 ? 100 + 2 * random.normal() : random.normal()});
  }
  // With so many degrees of freedom, the scale is the variance.
  const StudentMixture mixture = fit_student_mixture(data, start, {.shared_scale = true, .least_dof = 200});
  for (const StudentCluster& cluster : mixture.clusters)
    EXPECT_NEAR(cluster.scale[0][0], 0.75 * 1 + 0.25 * 4, 0.08);
}

TEST(StudentMixture, RefusesAnEmptyCluster) {
  EXPECT_THROW(fit_student_mixture({{0, 1}, {1, 0}, {2, 2}}, std::vector{0, 0, 2}), NumericError);
}

}  // namespace
}  // namespace neckline::stats
