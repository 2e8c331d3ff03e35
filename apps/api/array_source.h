#pragma once

#include <memory>

#include "apps/api/neckline.h"
#include "io/settings.h"
#include "io/stage_source.h"

namespace neckline::api {

/// The caller's arrays, through the same reader as a table on disk. They must outlive the source.
std::unique_ptr<io::StageSource> open_arrays(const neckline_specimen& specimen, const io::Settings& settings);

}  // namespace neckline::api
