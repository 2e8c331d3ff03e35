#pragma once

#include "apps/job/keys.h"
#include "io/curve_table.h"

namespace neckline::job {

/// The settings that say how a table or a card is read. Their names begin with `reading.flags`.
inline void add_curve_keys(Keys& keys, io::CurveReading& reading) {
  keys.option(reading.flags + "-strain", reading.strain,
              "The strain measure of a table or card of limits, as for --strain, if the file does not name it");
  keys.pairs(reading.flags + "-column", reading.columns,
             "What a column of that table holds, by heading or number: \"major=Phi A\", \"minor=1\"");
  keys.option(reading.flags + "-pick", reading.pick,
              "The ID, material or temperature of the curve to read, if a card holds several");
}

}  // namespace neckline::job
