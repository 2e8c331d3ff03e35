#include "io/dic/text_cells.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace neckline::io {
namespace {

constexpr const char* kFormulaStarts = "=+-@\t\r";

std::string_view unquoted(std::string_view cell) {
  cell = trimmed(cell);
  return cell.size() >= 2 && cell.front() == '"' && cell.back() == '"' ? trimmed(cell.substr(1, cell.size() - 2))
                                                                       : cell;
}

}  // namespace

std::string_view trimmed(std::string_view word) {
  while (!word.empty() && is_blank(word.front())) word.remove_prefix(1);
  while (!word.empty() && is_blank(word.back())) word.remove_suffix(1);
  return word;
}

void split_cells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const bool by_blanks = separator == ' ';
  if (by_blanks) line = trimmed(line);
  std::size_t start = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    const bool ends = by_blanks
                          ? is_blank(line[i]) && !is_blank(line[i + 1]) && line[i + 1] != '[' && line[i + 1] != '('
                          : line[i] == separator;
    if (!ends || quoted) continue;
    cells.push_back(unquoted(line.substr(start, i - start)));
    start = i + 1;
  }
  cells.push_back(unquoted(line.substr(start)));
}

std::string csv_cell(std::string words) {
  if (words.find_first_of(kFormulaStarts) == 0) words.insert(0, 1, '\'');
  if (words.find_first_of(",;\"\r\n\t") == std::string::npos) return words;
  std::string quoted = "\"";
  for (const char c : words) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string from_csv_cell(std::string_view cell) {
  if (cell.starts_with('\'') && cell.find_first_of(kFormulaStarts) == 1) cell.remove_prefix(1);
  std::string words;
  for (std::size_t i = 0; i < cell.size(); i += cell.substr(i, 2) == R"("")" ? 2 : 1) words += cell[i];
  return words;
}

bool sums_up(const std::vector<std::string_view>& row) {
  constexpr std::array kLabels{"total",   "sum",    "mean",       "average",      "avg",
                               "median",  "min",    "minimum",    "max",          "maximum",
                               "std",     "stdev",  "sd",         "standard",     "gesamt",
                               "summe",   "mittel", "mittelwert", "durchschnitt", "standardabweichung",
                               "ergebnis"};
  return std::ranges::any_of(row, [&](std::string_view cell) {
    const std::string word = lower_case(cell.substr(0, cell.find_first_of(" :.(")));
    return std::ranges::count(kLabels, word) > 0;
  });
}

bool means_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 13> kWords{"",     "nan", "-nan", "na",  "n/a",  "#n/a",     "#nv",
                                                    "null", "-",   "--",   "???", "none", "-nan(ind)"};
  return cell.size() < 10 && std::ranges::find(kWords, lower_case(cell)) != kWords.end();
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('"')) line.remove_prefix(1);
  if (!line.starts_with('#')) return false;
  // A spreadsheet's errors start alike, such as #N/A, #DIV/0! and #NAME?. Their rows must not vanish.
  const std::string_view cell = line.substr(0, line.find_first_of("\t;,|\""));
  const bool is_error = cell.find(' ') == std::string_view::npos && (cell.ends_with('!') || cell.ends_with('?'));
  return !is_error && !means_missing(cell);
}

bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t;,|\"") == std::string_view::npos; }

Lines::Lines(std::string_view content, int lines_before) : rest_(content), number_(lines_before) {
  if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
}

bool Lines::next(std::string_view& line) {
  if (rest_.empty()) return false;
  // The place is remembered. Otherwise a text without CR or LF would be searched to its end for each line.
  const auto next_at = [&](const char*& place, char end) {
    if (place == nullptr || place < rest_.data()) place = rest_.data() + std::min(rest_.find(end), rest_.size());
    return place;
  };
  line = rest_.substr(0, std::min(next_at(feed_, '\n'), next_at(return_, '\r')) - rest_.data());
  rest_.remove_prefix(std::min(line.size() + (feed_ - return_ == 1 ? 2 : 1), rest_.size()));
  ++number_;
  return true;
}

}  // namespace neckline::io
