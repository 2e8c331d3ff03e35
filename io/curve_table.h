#pragma once

// A forming limit curve as other software, or a person, has put it into a table.

#include "io/settings.h"

namespace neckline::io {

struct LimitRow {
  /// Empty where the table has no such column.
  std::string geometry, method, material;
  /// True strain.
  double major, minor;
  /// Known only for our own flc.csv, whose rows are means.
  double major_deviation;
  int specimens;
};

/// Leaves out summary rows, and the derived curves of flc.csv. `strain` names the measure if the headings do not.
/// Throws `InputError`, naming file and line.
std::vector<LimitRow> read_curve_table(const Path& file, const std::optional<std::string>& strain);

}  // namespace neckline::io
