#include "io/curve_table.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "io/dic/number_cells.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_header.h"
#include "io/dic/text_table.h"
#include "io/own_files.h"

namespace neckline::io {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::size_t kMostCurveBytes = 1 << 20;
constexpr int kMostCurveRows = 2000;

/// The columns that hold no strain.
class Labels {
 public:
  /// `head` is all above the first row.
  Labels(std::string_view head, int lines_in_head, char separator) {
    Lines lines(head);
    Row cells;
    for (std::string_view line; lines.number() < lines_in_head && lines.next(line);) {
      if (header_separator(line, {}) != separator) continue;
      split_cells(line, separator, cells);
      headings_.resize(cells.size());
      std::ranges::transform(cells, headings_.begin(), lower_case);
    }
  }

  /// The row's cell under the first of these headings that the table has.
  [[nodiscard]] std::string in(const Row& row, std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      const std::size_t column = std::ranges::find(headings_, name) - headings_.begin();
      if (column < std::min(headings_.size(), row.size())) return from_csv_cell(row[column]);
    }
    return {};
  }

 private:
  std::vector<std::string> headings_;
};

void set_strains(const PointTable& table, const Settings& settings, std::vector<LimitRow>& rows) {
  // No sheet stretches twentyfold.
  constexpr double kMostLimit = 3;
  if (const auto measures = possible_measures(table, settings); measures.front().kind != measures.back().kind)
    throw table.refusal(
        "does not say which measure its strains are in. Name it in the headings, or give --compare-strain (for "
        "`check`, --curve-strain) true or engineering, with -percent "
        "added if they are in %");
  const StrainMeasure measure = stated_measure(table, settings);
  for (int row = 0; row < table.rows; ++row) {
    const auto [major, minor] = measure.of(table, row);
    if (!(major > 0 && major < kMostLimit && minor <= major + 0.01 && minor > -kMostLimit))
      throw table.refusal(
          "these values cannot be limit strains. Is one missing, are the two swapped, or are they in %?", row);
    rows[row].major = major;
    rows[row].minor = minor;
  }
}

}  // namespace

std::vector<LimitRow> read_curve_table(const Path& file, const std::optional<std::string>& strain) {
  const bool ours = output_kind(file) == Output::curves;
  const Settings settings{.strain = ours ? "true" : strain};
  check(settings);
  const std::string content = read_bytes(file, kMostCurveBytes + 1);
  PointTable table{.file = file};
  if (content.size() > kMostCurveBytes) throw table.refusal("is larger than 1 MiB, which is the limit for a curve");
  Lines lines(content);
  const std::optional<RowLayout> layout = read_header(lines, table, settings);
  if (!layout || !is_history(table)) throw table.refusal("is not a table of major and minor strain");
  const Labels labels(content, lines.number(), layout->separator);
  NumberCells numbers(file, lines);
  std::vector<LimitRow> rows;
  Row cells;
  for (std::string_view line; lines.next(line);) {
    if (is_comment(line) || is_empty_row(line)) continue;
    split_cells(line, layout->separator, cells);
    if (const std::string reading = labels.in(cells, {"reading"});
        ours ? reading != "onset" && reading != "no_neck" : sums_up(cells))
      continue;
    numbers.fit_row(cells, layout->cells.size(), layout->separator);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (const std::optional<Quantity>& quantity = layout->cells[i]; quantity && is_strain(*quantity))
        table[*quantity].values.push_back(numbers.read(cells[i]));
    }
    table.lines.push_back(lines.number());
    if (table.rows++ == kMostCurveRows)
      throw numbers.error(text("more than {} rows, which is the limit for a curve", kMostCurveRows));
    rows.push_back({.geometry = labels.in(cells, {"geometry", "geometrie", "specimen", "probe"}),
                    .method = ours ? labels.in(cells, {"method"}) : "",
                    .material = labels.in(cells, {"material", "werkstoff"}),
                    .major_deviation = ours ? numbers.read(labels.in(cells, {"major_deviation"})) : NAN,
                    .specimens = ours ? static_cast<int>(std::fmin(
                                            std::fmax(numbers.read(labels.in(cells, {"specimens"})), 1), 1e6))
                                      : 1});
  }
  if (rows.empty()) throw table.refusal("holds no curve to compare with");
  set_strains(table, settings, rows);
  return rows;
}

}  // namespace neckline::io
