#pragma once

#include <span>
#include <vector>

namespace neckline::forming {

/// A period in which the press stood still, whether the cameras kept running or not.
struct Pause {
  /// The first and the last stage of the pause.
  int first, last;
  /// The rate of `monotone_major` while the test ran.
  double rate;
};

/// Finds where `monotone_major` grows far more slowly over `time` than before, and then resumes or ends. `punch_mm`
/// is any measure of the punch's position, which must stand still too. It may be empty.
std::vector<Pause> find_pauses(std::span<const double> time, std::span<const double> monotone_major,
                               std::span<const double> punch_mm);

}  // namespace neckline::forming
