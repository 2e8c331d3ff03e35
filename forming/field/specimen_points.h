#pragma once

#include <memory>

#include "io/stage_source.h"

namespace neckline::forming {

/// The recording without the points that do not belong to the specimen: a wall behind it, which stands still, and
/// stray points far from all others. The recording's assumptions say how many were left out.
std::shared_ptr<const io::StageSource> specimen_points(std::shared_ptr<const io::StageSource> source);

/// For a test in progress: the stage with the points of such a wall marked as lost.
io::Stage without_wall(io::Stage stage, const std::vector<io::Point>& undeformed);

}  // namespace neckline::forming
