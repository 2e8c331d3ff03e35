#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/error.h"
#include "io/dic/column_names.h"
#include "io/files.h"
#include "io/stage_source.h"

namespace neckline::io {

enum class Positions : std::uint8_t { unknown, undeformed, deformed };

/// One stage as its file has it, whichever system wrote that; or one point's whole history.
struct PointTable {
  struct Column {
    /// As the file has it; empty if it does not.
    std::string unit;
    /// NaN for an empty cell.
    std::vector<double> values;
    bool present = false;
  };

  Path file;
  std::string system;
  /// What x, y and z are, if the system or their names say so.
  Positions positions = Positions::unknown;
  /// Written by `neckline simulate`.
  bool simulated = false;
  /// Whether the system writes a lost point as zeros; after `drop_lost_points`, whether this stage had any.
  bool zeros_are_lost = false;
  std::optional<double> time_s, number;
  /// The line of each row, for messages. Empty unless the file is text.
  std::vector<int> lines;
  /// The headings of a plain table that mean nothing to us.
  std::vector<std::string> unknown_columns;
  int rows = 0;
  std::array<Column, kQuantities> columns;

  [[nodiscard]] const Column& operator[](Quantity quantity) const { return columns[static_cast<int>(quantity)]; }
  Column& operator[](Quantity quantity) { return columns[static_cast<int>(quantity)]; }
  [[nodiscard]] bool has(Quantity quantity) const { return (*this)[quantity].present; }

  [[nodiscard]] bool has_places() const { return has(Quantity::x) && has(Quantity::y); }
  [[nodiscard]] bool has_shifts() const { return has(Quantity::u) && has(Quantity::v); }
  [[nodiscard]] bool has_principals() const {
    return has(Quantity::major) && (has(Quantity::minor) || has(Quantity::thinning));
  }
  [[nodiscard]] bool has_strains() const {
    return has_principals() || (has(Quantity::exx) && has(Quantity::eyy) && has(Quantity::exy));
  }

  /// Names the file, and the line if `row` has one.
  [[nodiscard]] InputError refusal(std::string_view cause, int row = -1) const;
};

/// Gives x = NaN to the rows that the system marks as lost, and turns a second set of positions into displacements.
void drop_lost_points(PointTable& table);

/// The stages of a test in time order, before the meaning of their columns is decided.
struct StageTables {
  /// With the number of stages, and what is known of their times.
  Recording recording;
  /// May be called from several threads at once.
  std::function<PointTable(int stage)> read;
  /// The stage that is to show what the columns mean, if not the one at two thirds of the test.
  std::optional<int> later_stage;
};

/// The median of the values that are not NaN; NaN if there are none.
double median_of(std::vector<double> values);
/// The same for the value that this share of them lie below.
double quantile_of(std::vector<double> values, double share);

}  // namespace neckline::io
