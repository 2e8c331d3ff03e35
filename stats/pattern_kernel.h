#pragma once

#include <span>

#include "engine/base/instruction_set.h"

namespace neckline::stats {

/// A place on the circle around a pixel, between four others.
struct CirclePlace {
  /// Of the upper left one.
  int offset;
  float right, down;
};

/// The kernel reads and writes up to so many values past `count`.
inline constexpr int kPatternSlack = 16;

/// For `count` pixels from `centre`, in rows of `row`: a bit for each place that is at least as high, and the
/// places' variance.
using PatternKernel = void(const float* centre, int row, int count, std::span<const CirclePlace> circle,
                           int* patterns, float* variances);

PatternKernel* pattern_kernel(InstructionSet set);

}  // namespace neckline::stats
