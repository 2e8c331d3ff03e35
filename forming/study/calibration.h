#pragma once

#include "forming/methods/loaded_model.h"
#include "io/settings.h"

namespace neckline::forming {

/// A specimen that a model was not trained on.
struct HeldOut {
  std::string name;
  io::Path path;
  io::Settings settings;
};

/// By how much `network`'s limit lies above a simulated specimen's truth, wherever it dates a true neck. It is
/// evaluated as a user would, a solver's surface through several random cameras.
std::vector<double> onset_errors(const LoadedModel& model, const HeldOut& specimen, Random random);

/// The bias is the median of those errors, and the uncertainty follows from the mean of what is left. With too few
/// necks it is the default.
Calibration calibration_of(const LoadedModel& model, const std::vector<HeldOut>& specimens, Random random);

}  // namespace neckline::forming
