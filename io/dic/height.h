#pragma once

// Without its height a dome is seen from above, and strains on its slopes come out too low. But a flat test with
// one camera has no height either. So an export without height is refused only if the sheet was evidently not flat.

#include "io/dic/geometry.h"

namespace neckline::io {

/// The material points, undeformed and at a stage.
using PlacesAt = std::function<Places(int stage)>;

/// For strains that come from positions. `later` is the table of that `stage`. Notes in `recording` if the sheet is
/// taken to be flat.
void check_height(const PointTable& later, int stage, const PlacesAt& places_at, const Settings& settings,
                  Recording& recording);

}  // namespace neckline::io
