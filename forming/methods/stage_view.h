#pragma once

#include "forming/methods/loaded_model.h"
#include "forming/specimen/specimen.h"

namespace neckline::forming {

/// What one network is given at a moment.
struct NetworkInput {
  const char* method;
  const LoadedModel& model;
  Window window;
  nn::Frame frame;
};

/// One input for each of `models` that is present, `network` first.
std::vector<NetworkInput> inputs_at(const Specimen& specimen, double stage, const Models& models);

/// Where in a frame the evidence for a neck lies, from 0 to 1.
Image grad_cam_image(const LoadedModel& model, const nn::Frame& frame);

/// What a person needs to see of one moment, on the specimen's grid.
struct StageView {
  double stage = 0;
  Image major;
  /// Thinning over a short span, as a share of the core's.
  Image rate;
  /// By method: the probability of a neck at each node, and Grad-CAM. Only within the network's window.
  std::map<std::string, Image> probability, grad_cam;
  /// The zone around the core that thins at over half its rate: undeformed area, and width across the neck.
  double area_mm2 = NAN, width_mm = NAN;
};

StageView view_at(const Specimen& specimen, double stage);
/// The same with the probabilities and Grad-CAM of those `models` that are present.
StageView explained_view_at(const Specimen& specimen, double stage, const Models& models);
/// Only the probability, by the first of `models`.
std::vector<Image> probabilities_at(const Specimen& specimen, const std::vector<int>& stages, const Models& models);

/// A few dozen stages around the onset, cut down to what a page can hold.
struct Film {
  std::vector<StageView> views;
  double pitch_mm = NAN;
  Spot core;
};

/// `onset_stage` is NaN without one.
Film film_of(const Specimen& specimen, double onset_stage, const Models& models);

}  // namespace neckline::forming
