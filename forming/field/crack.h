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
  /// Whether it ends since the neck is no longer measured, while the test goes on.
  bool blind = false;
  /// Where strain jumped without a crack, and was left out.
  int false_places = 0;
};

/// The ending that the user has set; throws `InputError` if there is no such stage.
Ending ending_at(int last_stage, int stages);

/// Goes through the recording, takes false strains out of `fields`, and finds the last stage before the crack.
/// Later stages are cut even where their points look valid. With `last_stage`, that is the ending.
///
/// A crack shows as points that vanish or strain that jumps. So do glare, flaked paint and false matches. It is the
/// crack only if it lies where the sheet was thinning fastest, lasts, and the sheet around it strains no further.
Ending find_crack(FieldSequence& fields, std::optional<int> last_stage = {});

}  // namespace neckline::forming
