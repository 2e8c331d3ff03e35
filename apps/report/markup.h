#pragma once

// Text as HTML, and tables for pages and the terminal alike.

#include <string>
#include <vector>

namespace neckline::report {

/// As text in HTML or SVG.
std::string escaped(const std::string& words);
/// `opening` is the tag's name with any attributes; `content` is markup.
std::string element(const std::string& opening, const std::string& content);
std::string table_row(const std::vector<std::string>& cells, const char* tag = "td");

/// Of text. The first row holds the headings.
struct Table {
  std::vector<std::vector<std::string>> rows;

  /// Both are empty for a table with nothing but headings.
  [[nodiscard]] std::string html() const;
  [[nodiscard]] std::string plain() const;
};

}  // namespace neckline::report
