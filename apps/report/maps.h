#pragma once

#include "forming/methods/stage_view.h"

namespace neckline::report {

/// Writes the neck's probability and mask at each stage of the last 6 mm of travel into a new folder: as PNG
/// images, or as NumPy arrays. They are those of the first model in `models`. docs/export.md gives the files.
void write_maps(const forming::Specimen& specimen, const forming::Models& models, bool as_png,
                const io::Path& folder, ThreadPool& pool);

}  // namespace neckline::report
