#pragma once

#include "io/dic/point_table.h"
#include "io/settings.h"

namespace neckline::io {

inline constexpr std::size_t kMostFileBytes = std::size_t{512} << 20U;

/// By its extension.
bool is_text_file(const Path& file);
/// Throws `InputError` for a file of more than `kMostFileBytes`.
void require_text_size(const Path& file);

/// Any system's text export, or a strain history. Throws `InputError`, naming file and line.
PointTable read_text_table(const Path& file, const Settings& settings, int most_rows = kMostPoints);

/// The header and the first two rows only. Nothing if the file does not begin like a table.
std::optional<PointTable> peek_text_table(const Path& file, const Settings& settings);

/// Whether the rows are moments of one point, and not the points of one moment.
bool is_history(const PointTable& table);

/// Takes the stage's time and number from their columns, in which all rows must agree.
void take_stage_columns(PointTable& table);

/// The factor to seconds of the time column, and to mm of the travel column.
double seconds_in(const PointTable& table);
double millimetres_of_travel(const PointTable& table);

}  // namespace neckline::io
