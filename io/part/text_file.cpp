#include "io/part/text_file.h"

#include <cmath>
#include <utility>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/decimal.h"
#include "io/dic/text_table.h"

namespace neckline::io {

TextFile::TextFile(Path path, const std::optional<std::string>& encoding) : path_(std::move(path)) {
  if (!encoding) {
    stream_ = open_to_read(path_);
    return;
  }
  require_text_size(path_);
  std::optional<std::string> content = to_utf8(read_bytes(path_, kMostFileBytes), *encoding);
  if (!content) throw InputError(text("{}: is not {} text", path_.string(), *encoding));
  block_ = *std::move(content);
  end_ = block_.size();
  lines_ = Lines(block_);
}

bool TextFile::refill() {
  constexpr std::size_t kBlockBytes = 256 << 10;
  if (!stream_.is_open() || stream_.eof()) return false;
  const std::size_t kept = block_.erase(0, end_).size();
  block_.resize(kept + kBlockBytes);
  stream_.read(block_.data() + kept, kBlockBytes);
  if (stream_.bad()) throw error("cannot be read to its end");
  block_.resize(kept + static_cast<std::size_t>(stream_.gcount()));
  // A CR at the very end may be followed by an LF.
  end_ = stream_.eof() ? block_.size() : block_.find_last_of("\r\n", block_.size() - 2) + 1;
  if (!stream_.eof() && end_ > 0 && block_[end_ - 1] == '\r' && block_[end_] == '\n') ++end_;
  if (end_ == 0 && !stream_.eof()) throw error("the next line is too long for a text file");
  lines_ = Lines(std::string_view(block_).substr(0, end_), lines_.number());
  return true;
}

bool TextFile::next(std::string_view& line) {
  if (!std::exchange(repeats_, false)) {
    while (!lines_.next(line_)) {
      if (!refill()) return false;
    }
    constexpr int kMostLines = 1'000'000'000;
    if (lines_.number() > kMostLines) throw error("has too many lines");
  }
  line = line_;
  return true;
}

double TextFile::number(std::string_view cell) {
  // Until a cell has shown that the file has decimal points, the general reader must see every cell.
  if (double value = 0; numbers_.has_points() && !cell.empty()) {
    const char *begin = cell.data(), *end = begin + cell.size();
    const auto [stop, failure] = read_decimal(begin, end, value);
    if (stop == end && failure == std::errc{} && std::isfinite(value)) return value;
  }
  return numbers_.read(cell);
}

std::optional<std::int64_t> whole_number(std::string_view word) {
  constexpr std::size_t kMostDigits = 14;
  if (word.ends_with(".0") || word.ends_with(",0")) word.remove_suffix(2);
  if (word.empty() || word.size() > kMostDigits) return std::nullopt;
  std::int64_t value = 0;
  for (const char c : word) {
    if (c < '0' || c > '9') return std::nullopt;
    value = 10 * value + (c - '0');
  }
  return value;
}

}  // namespace neckline::io
