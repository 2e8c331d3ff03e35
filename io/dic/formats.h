#pragma once

// One function for each kind of file. Each takes all of a specimen's files of that kind, at least one.

#include "io/dic/point_table.h"
#include "io/settings.h"

namespace neckline::io {

/// One text file per stage, or one for all stages.
StageTables text_stages(const std::vector<Path>& files, const Settings& settings);
/// The head of such a file; nothing if it is no stage, or a damaged one.
std::optional<PointTable> peek_text_stage(const Path& file, const Settings& settings);
PointTable read_text_stage(const Path& file, const Settings& settings);
/// MatchID, one text file of bare numbers per stage and quantity, whose name ends in that quantity.
StageTables matrix_stages(const std::vector<Path>& files, const Settings& settings);
/// Decides by the file's name.
bool is_matrix_file(const Path& file);
/// Without a matrix of positions, such files are only maps beside the stages, as OpenCorr writes them.
bool has_matrix_of_places(const std::vector<Path>& files);
/// Dantec Istra4D, one HDF5 file per stage.
StageTables istra4d_stages(const std::vector<Path>& files, const Settings& settings);
/// NumPy arrays, each named after its quantity and holding all stages; or one array of major and minor strain.
StageTables npy_stages(const std::vector<Path>& files, const Settings& settings);
/// 16-bit grey images, one per stage and quantity.
StageTables png_stages(const std::vector<Path>& files, const Settings& settings);

/// An image as a table of `height` rows of `width` points, with their ids, and with x and y in pixels.
PointTable pixel_table(const Path& file, const char* system, std::int64_t height, std::int64_t width);

}  // namespace neckline::io
