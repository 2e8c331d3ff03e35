#pragma once

#include <memory>

#include "io/dic/point_table.h"
#include "io/settings.h"

namespace neckline::io {

/// Finds the tables' `ExportLayout`, and then reads stages on demand.
std::unique_ptr<StageSource> open_tables(StageTables tables, const Settings& settings);

}  // namespace neckline::io
