#pragma once

#include "engine/base/error.h"
#include "io/dic/text_cells.h"
#include "io/files.h"

namespace neckline::io {

/// Reads the numbers of one file, which may have decimal points or decimal commas but not both.
class NumberCells {
 public:
  /// Keeps references to both, to say where a fault lies.
  NumberCells(const Path& file, const Lines& lines) : file_(file), lines_(lines) {}

  /// Drops the empty cells beyond the header's `columns`, and throws if the row then has another number of cells.
  void fit_row(std::vector<std::string_view>& cells, std::size_t columns, char separator) const;
  /// NaN for a cell that is empty, or says so in words.
  double read(std::string_view cell);
  /// Among the cells so far.
  [[nodiscard]] bool has_points() const { return has_points_; }
  [[nodiscard]] bool has_commas() const { return has_commas_; }
  /// Names the file and the line last handed out.
  [[nodiscard]] InputError error(std::string_view cause) const;

 private:
  const Path& file_;
  const Lines& lines_;
  bool has_points_ = false, has_commas_ = false;
};

}  // namespace neckline::io
