#pragma once

#include <map>

#include "io/dic/point_table.h"

namespace neckline::io {

/// What the systems say above their tables: the system itself, units, the stage's time and number, and for some the
/// columns.
class Preamble {
 public:
  explicit Preamble(PointTable& table);

  /// Takes each line in turn. Returns true if the line belongs to a system's preamble, and so is not a header.
  bool read(std::string_view line, int number);

  [[nodiscard]] std::string unit_of(Quantity quantity) const;
  /// For rows that have no header; empty if the columns are not known.
  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  /// Whether they come from the file's name alone.
  [[nodiscard]] bool only_suggests_headings() const { return suggested_; }

 private:
  bool read_gom(const std::string& line, int number);
  bool read_aramis(const std::string& line);
  bool read_davis(const std::string& line, int number);
  bool read_nodemap(const std::string& line);

  PointTable& table_;
  std::map<std::string, std::string> units_;
  std::vector<std::string> headings_;
  bool suggested_ = false;
  /// The header of GOM's stage block, while its row is awaited.
  std::string stage_block_;
};

}  // namespace neckline::io
