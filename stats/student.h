#pragma once

// Student's distribution, for statements about the mean and the tail of a few normal values.

namespace neckline::stats {

/// The probability of a value below `t`. A `shift` gives the noncentral distribution.
double student_below(double t, double freedom, double shift = 0);
double student_quantile(double probability, double freedom, double shift = 0);

/// With this `confidence`, a `share` of all values exceeds the mean of `count` of them less so many deviations. The
/// deviation may come from more values than the mean, and has `freedom` degrees of freedom.
double tolerance_factor(double share, double confidence, int count, double freedom);

}  // namespace neckline::stats
