#include "apps/report/markup.h"

#include <algorithm>

#include "apps/report/json.h"
#include "engine/base/text.h"

namespace neckline::report {

std::string escaped(const std::string& words) {
  std::string safe;
  for (const char c : valid_utf8(words)) {
    const bool special = c == '<' || c == '>' || c == '&' || c == '"' || c == '\'';
    safe += special ? text("&#{};", static_cast<int>(c))
                    : std::string(1, static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c);
  }
  return safe;
}

std::string element(const std::string& opening, const std::string& content) {
  return text("<{}>{}</{}>\n", opening, content, opening.substr(0, opening.find(' ')));
}

std::string table_row(const std::vector<std::string>& cells, const char* tag) {
  std::string row;
  for (const std::string& cell : cells) row += element(tag, escaped(cell));
  return element("tr", row);
}

std::string Table::html() const {
  std::string markup;
  for (const auto& cells : rows) markup += table_row(cells, markup.empty() ? "th" : "td");
  return rows.size() > 1 ? element("table", markup) : "";
}

std::string Table::plain() const {
  const auto letters = [](const std::string& cell) {
    return std::ranges::count_if(cell, [](unsigned char byte) { return (byte & 0xC0U) != 0x80; });
  };
  std::vector<std::ptrdiff_t> widths(rows.front().size());
  for (const auto& cells : rows) {
    for (std::size_t i = 0; i + 1 < cells.size(); ++i) widths[i] = std::max(widths[i], letters(cells[i]) + 2);
  }
  std::string lines;
  for (const auto& cells : rows) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      lines += cells[i] + (i + 1 < cells.size() ? std::string(widths[i] - letters(cells[i]), ' ') : "\n");
  }
  return rows.size() > 1 ? lines : "";
}

}  // namespace neckline::report
