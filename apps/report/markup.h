#pragma once

// HTML for a page without scripts.

#include <string>
#include <vector>

#include "apps/report/parts.h"
#include "engine/base/text.h"

namespace neckline::report {

/// `opening` is the tag's name with any attributes; `content` is markup.
inline std::string element(const std::string& opening, const std::string& content) {
  return text("<{}>{}</{}>\n", opening, content, opening.substr(0, opening.find(' ')));
}

/// `cells` are text.
inline std::string table_row(const std::vector<std::string>& cells, const char* tag = "td") {
  std::string row;
  for (const std::string& cell : cells) row += element(tag, escaped(cell));
  return element("tr", row);
}

}  // namespace neckline::report
