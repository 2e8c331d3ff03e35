#pragma once

#include <span>
#include <vector>

#include "io/history.h"

namespace neckline::io {

/// The deviation of `values` about a smooth course over rising `moments`. Outliers hardly count. 0 for under three.
double scatter_of(std::span<const double> moments, std::span<const double> values);

/// Marks the rows in which the point was lost although they hold numbers: zeros, a stretch that leaves the strain's
/// course and comes back to it, and one that repeats a value and then catches up.
std::vector<bool> lost_rows(std::span<const double> moments, const History& history);

/// Interpolates short stretches of `lost` rows, so that the stages keep their numbers, and removes the others.
void mend_rows(const std::vector<bool>& lost, std::vector<double>& moments, History& history);

}  // namespace neckline::io
