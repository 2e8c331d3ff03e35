#pragma once

#include "forming/methods/recipe.h"
#include "forming/neck/window.h"
#include "nn/model_file.h"

namespace neckline::forming {

/// Refuses a model whose frames this version cannot make. The message names the file.
nn::Model read_model(const io::Path& file);

/// How far a model of `network` was off, in major strain, on simulated tests that it was not trained on.
struct Calibration {
  /// By how much its onset is too late.
  double bias = 0;
  /// The error that remains after the bias. The default is for a model with too few necks for calibration.
  double uncertainty = 0.03;

  void store_in(nn::Model& model) const;
};

/// A model on a back end, ready to evaluate.
struct LoadedModel {
  /// Refuses a model that was made for other frames than those of `recipe`.
  LoadedModel(engine::Backend& backend, const nn::Model& model, const FrameRecipe& recipe,
              PaperVariant paper_variant = PaperVariant::any_camera);

  nn::SiameseUNet network;
  std::array<nn::Embedding, 2> class_centres;
  Calibration calibration;
  /// How `paper` makes its frames and reads their embeddings.
  PaperVariant variant;

  /// Where an embedding lies between the class centres: 0 at the centre without a neck, and 1 at the other.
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
