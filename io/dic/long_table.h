#pragma once

// One text table that holds all stages. Its stage or time column tells them apart, and its rows may be in any
// order.

#include "io/dic/point_table.h"
#include "io/settings.h"

namespace neckline::io {

/// Nothing if `file` is not such a table. Reads the whole file, and keeps its numbers in memory.
std::optional<StageTables> long_table_stages(const Path& file, const Settings& settings);

}  // namespace neckline::io
