#pragma once

#include <memory>
#include <stop_token>

#include "io/settings.h"
#include "io/stage_source.h"

namespace neckline::io {

bool is_sequence_file(const Path& path);

/// Opens a specimen that has a field, in whichever format it is.
std::unique_ptr<StageSource> open_source(const Path& path, const Settings& settings);

/// SHA-256 of a file, or of the files in a folder that are of its stages' kind.
std::string digest_of_specimen(const Path& path, const Settings& settings, int threads = 1,
                               const std::stop_token& stop = {});

}  // namespace neckline::io
