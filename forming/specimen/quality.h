#pragma once

#include "forming/field/crack.h"
#include "io/history.h"
#include "io/settings.h"

namespace neckline::forming {

enum class Flaw : std::uint8_t { coarse, slow, noisy, smoothed, broken };
inline constexpr auto kFlawNames = std::to_array({"coarse", "slow", "noisy", "smoothed", "broken"});

/// How well a recording can show a neck. NaN stands for what cannot be known.
struct Quality {
  /// In mm, or pixels if the recording is.
  double point_spacing = NAN;
  /// From the median time step: over all stages, and over the last ten before the crack.
  double frame_rate_hz = NAN, final_frame_rate_hz = NAN;
  /// The share of lost points, over the stages before the crack.
  double lost_share = NAN;
  /// Standard deviation of major strain from one stage to the next.
  double noise = NAN;
  /// The Gaussian by which the DIC system has smoothed, as the noise shows it.
  double smoothing_mm = NAN;
  /// Where the recording is too coarse, slow, noisy, smooth or broken to trust.
  std::vector<Flaw> flaws;
  /// The same in words, with their figures.
  std::vector<std::string> warnings;
};

Quality quality_of(const FieldSequence& fields, int last_stage, const io::Settings& settings);
Quality quality_of(const io::History& history, int last_stage, const io::Settings& settings);

}  // namespace neckline::forming
