#pragma once

#include "forming/field/crack.h"
#include "io/settings.h"

namespace neckline::forming {

/// What a recording holds. Unlike `Specimen` it takes anything that can be read: one stage, or lengths in pixels.
/// NaN stands for what cannot be known.
struct Inspection {
  io::Recording recording;
  /// In mm, or pixels if the recording is.
  double point_spacing = NAN;
  /// From the median time step: of all, and of the last ten before the crack.
  double frame_rate_hz = NAN, final_frame_rate_hz = NAN;
  /// Of the points, over the stages before the crack.
  double lost_share = NAN;
  /// Standard deviation of major strain from one stage to the next.
  double noise = NAN;
  Ending ending;
  /// Of the last stage of all, and of the last before the crack.
  struct Summary {
    int valid_points = 0;
    double max_major = NAN;
  } last, last_valid;
  /// Where the recording is too coarse, slow, noisy or broken to trust.
  std::vector<std::string> warnings;
};

/// Of a specimen, a history, or one stage's file.
Inspection inspect(const io::Path& path, const io::Settings& settings, int threads = 1);

}  // namespace neckline::forming
