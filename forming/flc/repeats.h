#pragma once

#include "forming/flc/evaluation.h"

namespace neckline::forming {

/// Two real tests never agree at every stage to within an export's rounding. This tolerance also finds a copy that
/// was converted, exported again or cut short.
bool same_recording(const StrainPath& a, const StrainPath& b);

/// Checks what the names say against the strain paths. Sets `no_repeat` and `left_out` of each specimen that is a
/// copy of another, or whose path is unlike those of most others of its geometry.
void check_repeats(std::vector<SpecimenResult>& results);

}  // namespace neckline::forming
