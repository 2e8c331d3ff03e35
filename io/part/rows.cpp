#include "io/part/rows.h"

#include <charconv>

#include "engine/base/text.h"

namespace neckline::io {

void ArrayRows::add(std::string heading, std::function<double(std::size_t)> value) {
  headings.push_back(std::move(heading));
  columns_.push_back(std::move(value));
}

bool ArrayRows::next() {
  if (++row_ >= rows_) return false;
  if (mesh) corners = cells[row_];
  is_shell = shells.empty() || shells[row_];
  return true;
}

std::string_view ArrayRows::word(int column) {
  const double value = number(column);
  if (std::isnan(value)) return {};
  char *first = word_.data(), *last = first + word_.size();
  const bool is_whole = std::abs(value) < 1e15 && value == std::floor(value);
  return {first,
          (is_whole ? std::to_chars(first, last, std::llround(value)) : std::to_chars(first, last, value)).ptr};
}

InputError ArrayRows::error(std::string_view cause) const {
  return InputError(row_ < rows_ ? text("{}, point {}: {}", file_, row_ + 1, cause) : text("{}: {}", file_, cause));
}

}  // namespace neckline::io
