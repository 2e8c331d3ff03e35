#pragma once

#include "stats/table.h"

namespace neckline::stats {

/// The probability of each state at each step, for a process that can only stay in its state or advance to the next
/// one: the forward-backward pass of a hidden Markov model. All such paths are equally likely beforehand, wherever
/// they begin and end.
///
/// `likelihoods` has a row for each step, at any scale, and a column for each state.
Table ordered_states(const Table& likelihoods);

}  // namespace neckline::stats
