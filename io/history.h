#pragma once

#include "io/settings.h"
#include "io/stage_source.h"

namespace neckline::io {

/// The strains of one point at the neck, stage by stage.
struct History {
  /// It has no points.
  Recording recording;
  /// True strains.
  std::vector<double> major, minor;
};

/// Whether `path` is a text file that begins like a history.
bool is_history_file(const Path& path, const Settings& settings);

/// Rows without a strain are left out. Rows in which the point was lost are interpolated or removed.
History read_history(const Path& file, const Settings& settings);

}  // namespace neckline::io
