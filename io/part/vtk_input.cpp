#include "io/part/vtk_input.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "engine/base/text.h"
#include "io/dic/decimal.h"
#include "io/dic/text_cells.h"

namespace neckline::io {
namespace {

constexpr std::size_t kLongestVtkLine = 4096;

constexpr bool parts_words(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

}  // namespace

VtkInput::VtkInput(Path path) : path_(std::move(path)), stream_(open_to_read(path_)) {}

InputError VtkInput::error(std::string_view cause) const {
  return InputError(is_binary ? text("{}: {}", path_.string(), cause)
                              : text("{}:{}: {}", path_.string(), line_, cause));
}

void VtkInput::fill(std::size_t bytes) {
  constexpr std::size_t kBlockBytes = 256 << 10;
  if (at_ + bytes <= block_.size() || !stream_) return;
  const std::size_t kept = block_.erase(0, at_).size();
  at_ = 0;
  block_.resize(kept + kBlockBytes);
  stream_.read(block_.data() + kept, kBlockBytes);
  if (stream_.bad()) throw error("cannot be read to its end");
  block_.resize(kept + static_cast<std::size_t>(stream_.gcount()));
}

bool VtkInput::line(std::vector<std::string>& words, bool may_be_empty) {
  words.clear();
  do {
    fill(kLongestVtkLine);
    if (at_ == block_.size()) return false;
    line_ = next_line_++;
    const std::string_view rest = std::string_view(block_).substr(at_, kLongestVtkLine),
                           whole = rest.substr(0, rest.find('\n'));
    at_ += std::min(whole.size() + 1, rest.size());
    for (auto start = whole.begin(); (start = std::find_if_not(start, whole.end(), parts_words)) != whole.end();) {
      const auto end = std::find_if(start, whole.end(), parts_words);
      words.emplace_back(start, end);
      start = end;
    }
  } while (words.empty() && !may_be_empty);
  return true;
}

bool VtkInput::continues_with(std::string_view start) {
  fill(kLongestVtkLine);
  for (; !is_binary && at_ < block_.size() && parts_words(block_[at_]); ++at_)
    next_line_ += block_[at_] == '\n' ? 1 : 0;
  fill(start.size());
  return lower_case(std::string_view(block_).substr(at_, start.size())) == start;
}

std::string_view VtkInput::next_word() {
  constexpr std::size_t kLongestNumber = 128;
  for (fill(kLongestNumber); parts_words(block_[at_]); fill(kLongestNumber))
    next_line_ += block_[at_++] == '\n' ? 1 : 0;
  line_ = next_line_;
  const std::size_t start = at_;
  while (at_ < block_.size() && !parts_words(block_[at_])) ++at_;
  if (at_ == start) throw error("the file ends within an array, so it is cut off");
  if (at_ - start >= kLongestNumber) throw error("this is not a number");
  return std::string_view(block_).substr(start, at_ - start);
}

void VtkInput::numbers(std::size_t count, const std::string& type, const std::function<void(double)>& take) {
  if (is_binary) return binary_numbers(count, type, take);
  for (; count > 0; --count) {
    const std::string_view word = next_word();
    if (!take) continue;
    double value = 0;
    const char *begin = word.data(), *end = begin + word.size();
    const auto [stop, failure] = read_decimal(begin, end, value);
    const bool is_number = stop == end && failure == std::errc{};
    if (!is_number && !means_missing(word)) throw error(text("\"{}\" is not a number", word));
    take(is_number && std::isfinite(value) ? value : NAN);
  }
}

void VtkInput::binary_numbers(std::size_t count, const std::string& type, const std::function<void(double)>& take) {
  static const std::map<std::string_view, std::size_t> sizes{
      {"char", 1},  {"int8", 1}, {"short", 2}, {"int16", 2},  {"int", 4},     {"int32", 4},  {"vtkidtype", 4},
      {"float", 4}, {"long", 8}, {"int64", 8}, {"double", 8}, {"float32", 4}, {"float64", 8}};
  std::string_view name = type;
  bool is_signed = true;
  for (const std::string_view start : {"vtktype", "signed_", "unsigned_", "u"}) {
    if (!name.starts_with(start)) continue;
    name.remove_prefix(start.size());
    is_signed = is_signed && !start.starts_with('u');
  }
  const auto known = sizes.find(name);
  if (known == sizes.end())
    throw error(text("an array of the type \"{}\" is not read. Save the file as ASCII", type));
  const std::size_t size = known->second;
  const bool is_real = name.starts_with("float") || name == "double";
  for (; count > 0; --count) {
    fill(size);
    if (at_ + size > block_.size()) throw error("the file ends within an array, so it is cut off");
    // The highest byte comes first.
    std::uint64_t bits = is_signed && static_cast<signed char>(block_[at_]) < 0 ? ~std::uint64_t{0} : 0;
    for (std::size_t i = 0; i < size; ++i) bits = bits << 8U | static_cast<unsigned char>(block_[at_++]);
    if (!take) continue;
    const double real =
        size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
    take(!is_real ? static_cast<double>(static_cast<std::int64_t>(bits)) : (std::isfinite(real) ? real : NAN));
  }
}

}  // namespace neckline::io
