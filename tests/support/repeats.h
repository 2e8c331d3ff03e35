#pragma once

#include "tests/support/motion.h"

namespace neckline::testing {

/// The necking strip, with a minor strain of `ratio` times its even major strain, and a little more for each
/// `repeat`, so that no two are copies.
inline Motion strip_repeat(int repeat, double ratio = 0) {
  return {81, [=](double x, double y, int stage) {
            return necking_strip(x, y * std::exp((ratio + 0.002 * repeat) * 0.004 * std::min(stage, 60)), stage);
          }};
}

}  // namespace neckline::testing
