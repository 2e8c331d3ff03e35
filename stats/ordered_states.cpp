#include "stats/ordered_states.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace neckline::stats {
namespace {

double log_of_sum(double log_a, double log_b) {
  return std::max(log_a, log_b) + std::log1p(std::exp(-std::abs(log_a - log_b)));
}

}  // namespace

Table ordered_states(const Table& likelihoods) {
  if (likelihoods.empty()) return {};
  // In logarithms, since a path that has fallen far behind may still win. The floor keeps every path possible.
  Table own = likelihoods;
  for (Row& row : own) {
    for (double& value : row) value = std::log(std::max(value, std::numeric_limits<double>::min()));
  }
  const std::size_t states = own.front().size();
  Table result = own;
  for (std::size_t step = 1; step < own.size(); ++step) {
    const Row& before = result[step - 1];
    for (std::size_t state = 0; state < states; ++state)
      result[step][state] += state > 0 ? log_of_sum(before[state], before[state - 1]) : before[state];
  }
  Row ahead(states, 0);
  for (std::size_t step = own.size(); step-- > 0;) {
    Row& row = result[step];
    std::ranges::transform(row, ahead, row.begin(), std::plus<>());
    const double largest = std::ranges::max(row);
    for (double& value : row) value = std::exp(value - largest);
    const double sum = std::reduce(row.begin(), row.end());
    for (double& value : row) value /= sum;
    std::ranges::transform(ahead, own[step], ahead.begin(), std::plus<>());
    for (std::size_t state = 0; state + 1 < states; ++state)
      ahead[state] = log_of_sum(ahead[state], ahead[state + 1]);
  }
  return result;
}

}  // namespace neckline::stats
