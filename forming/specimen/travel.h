#pragma once

// The punch travel, for the methods whose windows are set in mm. A sensor can reach its limit, a speed can be given
// in another unit and a camera can be knocked, so every source is checked.

#include <span>
#include <string>
#include <vector>

namespace neckline::forming {

/// The punch travel before the crack that the time-dependent methods look at.
inline constexpr double kWindowMm = 3.5;

/// Punch travel at each stage, and where it came from. Empty if the test shows none.
struct Travel {
  std::vector<double> mm;
  std::string source;
};

/// These two give the readings as they are; `plausible_travel` makes them never fall.
Travel channel_travel(std::vector<double> mm, std::size_t stages);
Travel dome_travel(std::vector<double> dome_height_mm);

/// The data that a travel is checked against. Each list has a value for every stage.
struct TravelWitnesses {
  /// Seconds, or else the stages' numbers.
  std::span<const double> time;
  std::span<const double> monotone_major;
  /// Empty unless the dome's own height is plausible.
  std::span<const double> dome_mm;
};

/// Empty, with a sentence added to `assumptions`, if no punch can have moved like that.
Travel plausible_travel(Travel travel, const TravelWitnesses& witnesses, std::vector<std::string>& assumptions);

}  // namespace neckline::forming
