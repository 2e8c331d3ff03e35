#pragma once

// Without its height a dome is seen from above, and strains on its slopes come out too low. One camera gives no
// height either, rightly, so an export without it is refused only on evidence that the sheet was not flat.

#include "io/dic/geometry.h"

namespace neckline::io {

/// For strains that come from positions. `moved` has the material points, undeformed and at the stage `later`.
/// Notes in `recording` if the sheet is taken to be flat.
void check_height(const PointTable& later, const Places& moved, const Settings& settings, Recording& recording);

}  // namespace neckline::io
