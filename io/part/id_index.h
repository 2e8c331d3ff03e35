#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace neckline::io {

/// Numbers ids in the order of their first appearance. For millions of ids, `std::unordered_map` would take longer
/// than reading the file. Ids that come in rising order need no table at all.
class IdIndex {
 public:
  [[nodiscard]] int size() const { return static_cast<int>(ids_.size()); }

  /// -1 if it is not there.
  int find(std::uint64_t id) {
    if (ids_.empty() || id > highest_) return -1;
    if (const std::uint64_t guess = id - ids_.front(); guess < ids_.size() && ids_[guess] == id)
      return static_cast<int>(guess);
    if (next_ < size() && ids_[next_] == id) return next_++;
    if (slots_.size() < 2 * ids_.size()) {
      slots_.assign(std::bit_ceil(3 * ids_.size()), -1);
      entered_ = 0;
    }
    for (; entered_ < size(); ++entered_) slot_of(ids_[entered_]) = entered_;
    next_ = slot_of(id) + 1;
    return next_ - 1;
  }

  /// The id must be new.
  int add(std::uint64_t id) {
    highest_ = std::max(highest_, id);
    ids_.push_back(id);
    return size() - 1;
  }

  [[nodiscard]] std::uint64_t operator[](int index) const { return ids_[index]; }

 private:
  int& slot_of(std::uint64_t id) {
    std::size_t at = id * 0x9e3779b97f4a7c15 >> (64 - std::countr_zero(slots_.size()));
    while (slots_[at] >= 0 && ids_[slots_[at]] != id) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  std::vector<std::uint64_t> ids_;
  std::vector<int> slots_;
  std::uint64_t highest_ = 0;
  /// How many ids the table holds, and the index after the last one found.
  int entered_ = 0, next_ = 0;
};

}  // namespace neckline::io
