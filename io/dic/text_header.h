#pragma once

// All that stands above the rows of a text export: titles, comments, and the header in each system's manner.

#include "io/dic/point_table.h"
#include "io/dic/text_cells.h"
#include "io/settings.h"

namespace neckline::io {

/// The header must begin within this much of the file.
inline constexpr std::size_t kHeadBytes = 64 << 10;

inline constexpr const char* kGom = "GOM CSV";
inline constexpr const char* kAramis = "ARAMIS v6";
inline constexpr const char* kPlainTable = "plain table";
inline constexpr const char* kNumpyArrays = "NumPy arrays";

struct RowLayout {
  char separator = ';';
  /// The quantity in each cell; empty for a cell that is not read.
  std::vector<std::optional<Quantity>> cells;
};

/// The separator with which `line` is the header of a table, if there is one.
std::optional<char> header_separator(std::string_view line, const Settings& settings);

/// Fills in all of `table` except its rows, and leaves `lines` before the first row. Nothing if there is no header.
std::optional<RowLayout> read_header(Lines& lines, PointTable& table, const Settings& settings);

/// Says why `head`, the beginning of a file, has no header, and what the user can do about it.
std::string why_no_header(std::string_view head, const Settings& settings);

}  // namespace neckline::io
