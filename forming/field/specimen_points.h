#pragma once

#include <memory>

#include "io/stage_source.h"

namespace neckline::forming {

/// The recording without the points that do not belong to the specimen: a wall behind it, which stands still, and
/// strays far from all others. Its assumptions count them.
std::shared_ptr<const io::StageSource> specimen_points(std::shared_ptr<const io::StageSource> source);

}  // namespace neckline::forming
