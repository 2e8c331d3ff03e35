#include "io/dic/number_cells.h"

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"

namespace neckline::io {

InputError NumberCells::error(std::string_view cause) const {
  return InputError(text("{}:{}: {}", file_.string(), lines_.number(), cause));
}

void NumberCells::fit_row(std::vector<std::string_view>& cells, std::size_t columns, char separator) const {
  while (cells.size() > columns && cells.back().empty()) cells.pop_back();
  if (cells.size() == columns) return;
  throw error(text("this row has {} cells, but the header has {}{}", cells.size(), columns,
                   separator == ',' && cells.size() > columns
                       ? ". If the numbers have decimal commas, separate the cells with semicolons"
                       : ""));
}

double NumberCells::read(std::string_view cell) {
  std::optional<double> value = parse_number(cell);
  if (!value) {
    if (means_missing(cell)) return NAN;
    std::string plain(cell);
    if (constexpr std::string_view kMinus = "−"; plain.starts_with(kMinus)) plain.replace(0, kMinus.size(), "-");
    std::ranges::replace(plain, ',', '.');
    value = parse_number(plain);
    if (!value) throw error(text("\"{}\" is not a number", cell.substr(0, 40)));
  }
  has_points_ = has_points_ || cell.find('.') != std::string_view::npos;
  has_commas_ = has_commas_ || cell.find(',') != std::string_view::npos;
  if (has_points_ && has_commas_)
    throw error(text("\"{}\" is ambiguous: the file has numbers with a point and numbers with a comma", cell));
  return *value;
}

}  // namespace neckline::io
