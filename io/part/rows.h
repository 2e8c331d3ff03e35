#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "engine/base/error.h"
#include "io/part/part_source.h"

namespace neckline::io {

/// A table of a part, whichever way it is stored, before its headings have a meaning.
class Rows {
 public:
  virtual ~Rows() = default;

  /// Moves to the first row, and then to each further one.
  virtual bool next() = 0;
  /// NaN for an empty cell.
  virtual double number(int column) = 0;
  /// Valid until the next call.
  virtual std::string_view word(int column) = 0;
  /// Names the file, and the row's line.
  [[nodiscard]] virtual InputError error(std::string_view cause) const = 0;

  /// The table's name as a step.
  std::string name;
  /// A file may hold several tables. `block` changes whenever the headings do.
  std::vector<std::string> headings;
  int block = 0;
  /// Whether the format fixes that tensors lie in the sheet's plane, and that all strains are true.
  bool in_sheet_axes = false, in_true_strain = false;
  bool simulated = false;
  std::vector<std::string> assumptions;
  std::optional<Mesh> mesh;
  /// Whether the nodes are those of another step.
  bool has_other_shape = false;
  /// Of the row.
  Corners corners = kNoCorners;
  bool is_shell = true;
};

/// Columns in memory.
class ArrayRows final : public Rows {
 public:
  ArrayRows(std::string file, std::size_t rows) : file_(std::move(file)), rows_(rows) {}

  /// `value` gives the column's value in a row.
  void add(std::string heading, std::function<double(std::size_t row)> value);

  bool next() override;
  double number(int column) override { return columns_[column](row_); }
  std::string_view word(int column) override;
  [[nodiscard]] InputError error(std::string_view cause) const override;

  /// With a mesh: the corners of each row, and whether it is a shell if not all are.
  std::vector<Corners> cells;
  std::vector<bool> shells;

 private:
  std::string file_;
  std::size_t rows_, row_ = -1;
  std::vector<std::function<double(std::size_t)>> columns_;
  std::array<char, 32> word_{};
};

}  // namespace neckline::io
