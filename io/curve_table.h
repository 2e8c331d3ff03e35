#pragma once

// A forming limit curve as a solver's card holds it, or as other software or a person has put it into a table.

#include <cmath>

#include "io/settings.h"

namespace neckline::io {

/// What the user says about such a file.
struct CurveReading {
  /// The measure, if the file does not name it.
  std::optional<std::string> strain;
  /// As `Settings::columns`.
  std::map<std::string, std::string> columns;
  /// One of a card's several curves: its ID, material or temperature.
  std::optional<std::string> pick;
  /// How the flags for these begin.
  std::string flags = "--curve";
};

struct LimitRow {
  /// Empty where the table has no such column.
  std::string geometry, specimen, method, material;
  /// True strain.
  double major = NAN, minor = NAN;
  /// Known only for our own flc.csv, whose rows are means.
  double major_deviation = NAN;
  int specimens = 1;
};

struct CurveFile {
  std::vector<LimitRow> rows;
  /// The comments above the curve, without their marks. A line that ends with a blank goes on in the next.
  std::vector<std::string> comments;
  /// From a column, or from a comment such as "Thickness: 1.2 mm". Of several, the smallest. Otherwise NaN.
  double thickness_mm = NAN;
  /// What had to be assumed, as a sentence, or nothing.
  std::string assumption;

  /// The comment that marks one of our cards, edited or not. Its remarks follow.
  [[nodiscard]] std::vector<std::string>::const_iterator marker() const;
  [[nodiscard]] bool is_ours() const { return marker() != comments.end(); }
};

/// By its extension, or because it is a card of ours.
bool is_curve_file(const Path& file);

/// Leaves out summary rows, and the derived curves of flc.csv. Throws `InputError`, naming file and line.
CurveFile read_curve_file(const Path& file, const CurveReading& reading);

}  // namespace neckline::io
