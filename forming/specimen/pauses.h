#pragma once

#include <span>
#include <vector>

namespace neckline::forming {

/// A stretch in which the press stood, whether the cameras ran on or not.
struct Pause {
  /// Stages.
  int first, last;
  /// Of the strain clock, while the test ran.
  double rate;
};

/// Where `monotone_major` falls far behind its pace over `time`, and then takes it up again or ends. `punch_mm` is
/// any measure of the punch's place, which must rest too; it may be empty.
std::vector<Pause> find_pauses(std::span<const double> time, std::span<const double> monotone_major,
                               std::span<const double> punch_mm);

}  // namespace neckline::forming
