#pragma once

// Which specimens to test next. A wider shaft gives a larger strain ratio, so the tested widths tell where the
// missing ones lie.

#include "forming/flc/curve.h"

namespace neckline::forming {

/// In mm, the most useful first. Empty without a gap, or if the geometries do not tell their widths.
std::vector<int> suggested_widths(const Curve& curve, const Notices& gaps, const Records& records);

}  // namespace neckline::forming
