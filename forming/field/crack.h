#pragma once

#include <string>

#include "forming/field/field_sequence.h"

namespace neckline::forming {

struct Ending {
  int last_valid_stage = 0;
  /// False if the recording ends with the sheet whole, as far as it shows.
  bool cracked = false;
  /// What showed the crack.
  std::string sign;
};

/// The ending that the user has set; throws `InputError` if there is no such stage.
Ending ending_at(int last_stage, int stages);

/// A jump is a step of major strain this large, and this many times the steps before it.
inline constexpr double kLeastJump = 0.08;
inline constexpr double kJumpFactor = 4;

/// Finds the last stage before the crack. A crack shows in one of three ways, each of which must last:
/// strain jumps at one place, points vanish where the sheet is thinnest, or most points vanish for good.
/// Later stages are cut even where their points look valid.
Ending find_crack(const FieldSequence& fields);

}  // namespace neckline::forming
