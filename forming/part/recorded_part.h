#pragma once

#include "io/part/part_source.h"

namespace neckline::forming {

/// A DIC recording as a part. It goes through the `Tracker`: false strains are left out, and a crack is named.
std::unique_ptr<io::PartSource> recorded_part(std::shared_ptr<const io::StageSource> source, std::string name,
                                              int threads = 1);

}  // namespace neckline::forming
