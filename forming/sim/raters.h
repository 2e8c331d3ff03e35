#pragma once

// Raters are simulated because there are no public labels. They look at no picture: their marks scatter about the
// virtual test's known onsets.

#include <memory>

#include "engine/base/random.h"
#include "io/stage_labels.h"
#include "io/stage_source.h"

namespace neckline::forming {

/// The key in `Recording::simulation` of the travel at which diffuse necking begins. It is absent if none does.
inline constexpr const char* kDiffuseTravel = "diffuse_travel_mm";

/// Diffuse necking begins at the tool's highest force or, if sooner, once the sheet 10 to 15 mm beside the neck has
/// almost stopped thinning. `peak_force_mm` is the travel at that force. Infinite if the sheet cracks first.
double diffuse_onset_mm(const std::shared_ptr<const io::StageSource>& surface, double peak_force_mm);

/// `per_rater` draws how early or late this rater is on all specimens, and `per_specimen` on this one.
/// `first_cracked` is the number of stages if the sheet does not crack.
io::StageMarks simulated_marks(const io::Recording& recording, int first_cracked, Random per_rater,
                               Random per_specimen);

}  // namespace neckline::forming
