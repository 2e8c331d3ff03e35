#pragma once

// Where a stored recording ends.

#include "forming/field/field_sequence.h"
#include "forming/field/tracker.h"
#include "io/history.h"

namespace neckline::forming {

/// Replays the recording through the `Tracker`, and takes the false strains out of `fields`. Stages after the crack
/// are cut even where their points look valid. The user's `last_stage` overrules the crack; it throws `InputError`
/// if there is no such stage.
Ending find_crack(FieldSequence& fields, std::optional<int> last_stage = {});

/// A history has only one point. It has cracked where its major strain jumps (by the tracker's rule) or falls back,
/// and does not return.
Ending find_crack(const io::History& history, std::optional<int> last_stage = {});

}  // namespace neckline::forming
