#pragma once

// Without its height a dome is seen from above, and strains on its slopes come out too low. But a flat test with
// one camera has no height either. So an export without height is refused only if the sheet was evidently not flat.

#include "io/dic/geometry.h"

namespace neckline::io {

/// For strains that come from positions. `moved` has the material points, undeformed and at the stage `later`.
/// Notes in `recording` if the sheet is taken to be flat.
void check_height(const PointTable& later, const Places& moved, const Settings& settings, Recording& recording);

}  // namespace neckline::io
