#pragma once

#include <memory>
#include <vector>

#include "forming/methods/recipe.h"
#include "io/settings.h"
#include "io/stage_source.h"
#include "nn/example.h"

namespace neckline::forming {

using Examples = std::vector<nn::Example>;

/// The frames that have a weak label, those of a neck with their automatic masks. A specimen that has no neck gives
/// only homogeneous ones. It is seen once as it is, and `views - 1` times through random crops, which are scaled
/// and masked anew.
Examples weakly_labelled(const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings,
                         int views, Random random, PaperVariant variant = PaperVariant::any_camera);

/// Rate frames of a simulated test, graded by the strain of its neck since the true onset. A solver's
/// surface is seen through `views` random cameras; a recording only as it is.
Examples labelled_by_truth(const std::shared_ptr<const io::StageSource>& stored, const io::Settings& settings,
                           int views, Random random);

}  // namespace neckline::forming
