#pragma once

#include "forming/specimen/quality.h"

namespace neckline::forming {

/// What a recording holds. Unlike `Specimen` it takes anything that can be read: one stage, or lengths in pixels.
/// NaN stands for what cannot be known.
struct Inspection {
  Quality quality;
  io::Recording recording;
  Ending ending;
  /// Of stage 1, of the very last stage, and of the last stage before the crack.
  struct Summary {
    int valid_points = 0;
    double max_major = NAN;
  } start, last, last_valid;
};

/// `path` is a specimen, a history, or one stage's file.
Inspection inspect(const io::Path& path, const io::Settings& settings, int threads = 1);

}  // namespace neckline::forming
