#include "engine/base/text.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_table.h"
#include "io/part/part_formats.h"
#include "io/part/text_file.h"

namespace neckline::io {
namespace {

/// The measure of a column, in words that a part's heading can have.
std::string measure_words(const std::string& unit) {
  constexpr std::array kKinds{"true", "engineering", "green"};
  static const std::map<double, const char*> scales{{1, ""}, {1e-2, "%"}, {1e-3, "mm/m"}, {1e-6, "um/m"}};
  const auto [kind, factor] = read_strain_words(unit);
  std::string words =
      text("{} {}", kind ? kKinds.at(static_cast<std::size_t>(*kind)) : "", scales.at(factor.value_or(1)));
  for (const char* shear : {" gamma", " tensor"}) words += unit.find(shear + 1) != std::string::npos ? shear : "";
  return words;
}

/// VIC writes a lost point as a row of empty cells.
std::size_t rows_of_empty_cells(const PointTable& table, const Settings& settings) {
  if (!table.system.starts_with("VIC") || table.lines.empty()) return 0;
  TextFile file(table.file, settings.encoding);
  std::size_t count = 0;
  for (std::string_view line; file.next(line);)
    count += file.line_number() > table.lines.front() && !trimmed(line).empty() && is_empty_row(line) ? 1 : 0;
  return count;
}

}  // namespace

std::unique_ptr<Rows> dic_rows(const Path& file, const Settings& settings) {
  const auto table = std::make_shared<const PointTable>(read_text_table(file, settings));
  auto rows = std::make_unique<ArrayRows>(file.string(), table->rows + rows_of_empty_cells(*table, settings));
  using enum Quantity;
  const auto add = [&](Quantity quantity, const char* heading) {
    if (!table->has(quantity)) return;
    rows->add(is_strain(quantity) ? text("{} {}", heading, measure_words((*table)[quantity].unit)) : heading,
              [table, values = std::span((*table)[quantity].values)](std::size_t row) {
                return row < values.size() ? values[row] : NAN;
              });
  };
  for (const auto& [quantity, heading] :
       {std::pair{id, "id"}, {x, "x"}, {y, "y"}, {z, "z"}, {time, "time"}, {stage, "stage"}})
    add(quantity, heading);
  add(table->has(sigma) ? sigma : match, "sigma");
  add(thinning, "thinning");
  if (table->has_principals()) {
    add(major, "major");
    add(minor, "minor");
  } else {
    add(exx, "exx");
    add(eyy, "eyy");
    add(exy, "exy");
  }
  rows->name = file.filename().string();
  rows->in_sheet_axes = true;
  rows->simulated = table->simulated;
  return rows;
}

}  // namespace neckline::io
