#pragma once

#include <fstream>

#include "engine/base/error.h"
#include "io/files.h"

namespace neckline::io {

/// The lines and the numbers of a legacy VTK file, which holds its numbers as text or as bytes.
class VtkInput {
 public:
  explicit VtkInput(Path path);

  /// The words of the next line. False at the end of the file.
  bool line(std::vector<std::string>& words, bool may_be_empty = false);
  /// Whether the next bytes are these. Empty lines before them are passed over in a text.
  bool continues_with(std::string_view start);
  /// Reads that many numbers of a VTK type, and gives each to `take` if there is one.
  void numbers(std::size_t count, const std::string& type, const std::function<void(double)>& take);
  [[nodiscard]] InputError error(std::string_view cause) const;

  bool is_binary = false;

 private:
  /// Keeps at least `bytes` ahead in memory, if the file has that many.
  void fill(std::size_t bytes);
  std::string_view next_word();
  void binary_numbers(std::size_t count, const std::string& type, const std::function<void(double)>& take);

  Path path_;
  std::ifstream stream_;
  std::string block_;
  std::size_t at_ = 0;
  /// The line at `at_`, and the one that was last read from.
  std::int64_t next_line_ = 1, line_ = 1;
};

}  // namespace neckline::io
