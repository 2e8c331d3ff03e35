#pragma once

#include <span>
#include <vector>

#include "io/history.h"

namespace neckline::io {

/// The standard deviation of `values` about a smooth trend over rising `moments`. Outliers hardly count. It is 0
/// for fewer than three values.
double scatter_of(std::span<const double> moments, std::span<const double> values);

/// Marks the rows in which the point was lost although they hold numbers. These are zeros, runs that leave the
/// strain's trend and come back, and runs that repeat a value and then catch up.
std::vector<bool> lost_rows(std::span<const double> moments, const History& history);

/// Interpolates short stretches of `lost` rows, so that the stages keep their numbers, and removes the others.
void fill_lost_rows(const std::vector<bool>& lost, std::vector<double>& moments, History& history);

}  // namespace neckline::io
