#pragma once

#include <fstream>
#include <optional>

#include "io/dic/number_cells.h"

namespace neckline::io {

/// Hands out the lines of a file of any size. A line is valid until the next is asked for.
class TextFile {
 public:
  TextFile(Path path, const std::optional<std::string>& encoding);
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;

  bool next(std::string_view& line);
  /// The last line is handed out once more.
  void unread() { repeats_ = true; }
  [[nodiscard]] int line_number() const { return lines_.number(); }
  /// A cell of the last line. NaN for one that is empty, or says so in words.
  double number(std::string_view cell);
  /// Names the file and the last line.
  [[nodiscard]] InputError error(std::string_view cause) const { return numbers_.error(cause); }
  [[nodiscard]] const NumberCells& cells() const { return numbers_; }

 private:
  bool refill();

  Path path_;
  std::ifstream stream_;
  std::string block_;
  /// The whole lines of the block end here.
  std::size_t end_ = 0;
  Lines lines_{""};
  NumberCells numbers_{path_, lines_};
  std::string_view line_;
  bool repeats_ = false;
};

/// The number that `word` spells out in full, if it is whole and not negative. pandas may write 12 as 12.0.
std::optional<std::int64_t> whole_number(std::string_view word);

}  // namespace neckline::io
