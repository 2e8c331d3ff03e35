#pragma once

#include "forming/methods/recipe.h"
#include "forming/neck/window.h"
#include "nn/model_file.h"

namespace neckline::forming {

/// Refuses, by the file's name, a model whose frames this version cannot make.
nn::Model read_model(const io::Path& file);

/// A model on a back end, ready to evaluate.
struct LoadedModel {
  /// Refuses a model that was made for other frames than those of `input`.
  LoadedModel(engine::Backend& backend, const nn::Model& model, FrameRecipe::Input input);

  FrameRecipe recipe;
  nn::SiameseUNet network;
  std::array<nn::Embedding, 2> class_centres;

  /// Where an embedding lies between the class centres: 0 at that without a neck, 1 at that with one.
  [[nodiscard]] double score(const nn::Embedding& embedding) const;
};

/// A method without a model cannot be run.
struct Models {
  const LoadedModel* network = nullptr;
  const LoadedModel* paper = nullptr;
};

/// The neck's probability in a frame, put back on the grid of `field`. NaN beyond the window.
Image probability_map(const LoadedModel& model, const Window& window, const nn::Frame& frame, const Image& field);

}  // namespace neckline::forming
