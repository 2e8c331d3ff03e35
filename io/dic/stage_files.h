#pragma once

#include <set>

#include "io/dic/point_table.h"

namespace neckline::io {

/// How to read a format that has one file per stage.
struct StageReader {
  /// Only what tells the stage's time, number and travel. Nothing if the file is not a stage.
  std::function<std::optional<PointTable>(const Path&)> peek;
  std::function<PointTable(const Path&)> read;
};

/// Orders by the time in the files, else by their stage numbers, else by the numbers in their names. Other files,
/// and second copies of a stage, are left out and noted.
StageTables order_stage_files(const std::vector<Path>& files, const StageReader& reader);

/// The name in lower case, without its extension and with '#' for each number. The files of a series share it.
std::string name_pattern(const Path& file);

/// The name patterns of the tables that are far smaller than the main ones; `tables` gives each file's size.
/// Systems write such tables beside the stages, with values along a line or at a point.
std::set<std::string> side_patterns(const std::map<Path, std::uintmax_t>& tables);

/// Turns dates into durations. A date would lose its digits in a native file.
void count_from_start(std::vector<double>& clock);

/// Takes the time from the file's head, or else from its name. NaN if neither has it.
double time_of_stage(const Path& file, const PointTable& head);

}  // namespace neckline::io
