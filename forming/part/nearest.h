#pragma once

#include <memory>
#include <span>

#include "io/stage_source.h"

namespace neckline::forming {

/// Finds the nearest among some places, none of which may be lost.
class Nearest {
 public:
  explicit Nearest(std::vector<io::Point> places);
  ~Nearest();

  /// Fills `found` with their indices, the nearest first, and returns the part of it that is filled.
  std::span<std::uint32_t> to(const io::Point& place, std::span<std::uint32_t> found) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace neckline::forming
