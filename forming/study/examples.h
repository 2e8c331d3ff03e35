#pragma once

#include <memory>
#include <vector>

#include "io/settings.h"
#include "io/stage_source.h"
#include "nn/example.h"

namespace neckline::forming {

using Examples = std::vector<nn::Example>;

/// The paper's weak labels, which need no knowledge of the onset: the first frames of the window are homogeneous,
/// and the last ones, with their automatic masks, show a neck. A specimen that has no neck gives only the former.
/// It is seen once as it is, and `views - 1` times through random crops, which are scaled and masked anew.
Examples weakly_labelled(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                         int views, Random random);

/// Rate frames of a simulated test, graded by the strain of its neck since the true onset. A solver's
/// surface is seen through `views` random cameras; a recording only as it is.
Examples labelled_by_truth(const std::shared_ptr<const io::StageSource>& stored, const io::Settings& settings,
                           int views, Random random);

}  // namespace neckline::forming
