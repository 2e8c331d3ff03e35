#include "stats/ordered_states.h"

#include <gtest/gtest.h>

#include "engine/base/random.h"

namespace neckline::testing {
namespace {

TEST(OrderedStates, AgreeWithTheSumOverAllPaths) {
  constexpr int kSteps = 6, kPaths = 729;
  Random random(1);
  stats::Table likelihoods(kSteps), wanted(kSteps, stats::Row(3));
  for (stats::Row& row : likelihoods) row = {random.uniform(), random.uniform(), random.uniform()};
  double total = 0;
  for (int path = 0; path < kPaths; ++path) {
    std::vector<int> states;
    double weight = 1;
    for (int step = 0, digits = path; step < kSteps; ++step, digits /= 3) {
      const int state = digits % 3;
      const bool allowed = step == 0 || state == states.back() || state == states.back() + 1;
      weight *= allowed ? likelihoods[step][state] : 0;
      states.push_back(state);
    }
    for (int step = 0; step < kSteps; ++step) wanted[step][states[step]] += weight;
    total += weight;
  }
  const stats::Table found = stats::ordered_states(likelihoods);
  for (int step = 0; step < kSteps; ++step) {
    for (int state = 0; state < 3; ++state) EXPECT_NEAR(found[step][state], wanted[step][state] / total, 1e-12);
  }
}

TEST(OrderedStates, RecoverFromALongRunThatLooksLikeTheLastState) {
  stats::Table likelihoods(100, {0, 0, 1});
  likelihoods.insert(likelihoods.end(), 300, {1, 0, 0});
  likelihoods.insert(likelihoods.end(), 50, {0, 1, 0});
  const stats::Table found = stats::ordered_states(likelihoods);
  EXPECT_NEAR(found[50][0], 1, 1e-9);
  EXPECT_NEAR(found[420][1], 1, 1e-9);
}

}  // namespace
}  // namespace neckline::testing
