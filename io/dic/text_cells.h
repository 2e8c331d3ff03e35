#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace neckline::io {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Without surrounding blanks.
std::string_view trimmed(std::string_view word);

/// Cuts a line into trimmed cells, as views into it. Double quotes protect a separator and are dropped.
/// A space as `separator` stands for any run of blanks, and keeps "x [mm]" together.
void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// Quoted where needed. A spreadsheet would run a cell that starts like a formula, so that gets an apostrophe.
std::string csv_cell(std::string words);
/// The other way, for a cell that `split_cells` has cut.
std::string from_csv_cell(std::string_view cell);

/// Whether a row has a label such as "Total" or "Mean".
bool sums_up(const std::vector<std::string_view>& row);

/// Whether a cell is empty, or says so in words.
bool means_missing(std::string_view cell);
bool is_comment(std::string_view line);
/// Nothing but separators.
bool is_empty_row(std::string_view line);

/// Hands out the lines of a text, whichever way they end, and skips a byte order mark.
class Lines {
 public:
  /// `content` may be a piece of a file, which follows `lines_before` others.
  explicit Lines(std::string_view content, int lines_before = 0);
  bool next(std::string_view& line);
  /// Of the line last handed out, from 1.
  [[nodiscard]] int number() const { return number_; }

 private:
  std::string_view rest_;
  const char *feed_ = nullptr, *return_ = nullptr;
  int number_;
};

}  // namespace neckline::io
