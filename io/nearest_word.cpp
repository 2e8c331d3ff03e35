#include "io/nearest_word.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/base/text.h"

namespace neckline::io {
namespace {

/// Levenshtein's: how many letters must be added, removed or changed.
std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = std::exchange(diagonal, row[i]) + (letter == to[i - 1] ? 0 : 1);
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(const std::string& typed, const std::vector<std::string>& known) {
  // Two, so that two letters may change places.
  constexpr std::size_t kMostEdits = 2;
  const auto distance = [&](const std::string& word) { return edit_distance(lower_case(typed), word); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  return nearest != known.end() && distance(*nearest) <= kMostEdits ? text(" Did you mean {}?", *nearest) : "";
}

}  // namespace neckline::io
