#pragma once

#include "forming/methods/loaded_model.h"
#include "io/settings.h"

namespace neckline::forming {

/// A simulated specimen that a model was not trained on.
struct HeldOut {
  io::Path path;
  io::Settings settings;
};

/// Evaluates them as a user would, a solver's surface through several random cameras. The bias is the median error,
/// and the uncertainty follows from the mean of what is left. With too few necks it is the default.
Calibration calibration_of(const LoadedModel& model, const std::vector<HeldOut>& specimens, Random random);

}  // namespace neckline::forming
