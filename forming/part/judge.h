#pragma once

#include "forming/part/part.h"

namespace neckline::forming {

/// The part with its points, their classes and the counts, but without `worst` and `hot_spots`.
///
/// Each point keeps only minima, maxima and flags of its rows. So the order of the rows cannot matter, a further
/// row can never undo what an earlier one has shown, and the memory does not grow with the steps.
Part judged_part(io::PartSource& source, const CheckLimits& limits, const io::PartOptions& options);

}  // namespace neckline::forming
