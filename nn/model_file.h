#pragma once

// Models and checkpoints as safetensors files. docs/formats.md gives the layout.

#include "io/safetensors.h"
#include "nn/adam.h"
#include "nn/inference.h"

namespace neckline::nn {

struct Model {
  Architecture architecture;
  Weights weights;
  /// Names the way its input frames are made. A model is of no use with any other.
  std::string recipe;
  /// The embeddings that stand for the levels 0 and 1: no neck, and a full one.
  std::array<Embedding, 2> class_centres;
  /// Figures, by name, that its method needs in order to read its output.
  std::map<std::string, double> calibration;
  /// How it was trained, for the record.
  io::Metadata provenance;
};

void save_model(const io::Path& file, const Model& model);
Model load_model(const io::Path& file);

/// All that training needs to go on exactly where it stopped.
struct Checkpoint {
  Architecture architecture;
  std::string recipe;
  /// Identifies the data and settings, which must be the same on resuming.
  std::string fingerprint;
  Weights weights;
  Adam::State optimiser;
  /// The state of lowest validation loss so far.
  Weights best_weights;
  int best_step = 0;
  double best_loss = std::numeric_limits<double>::max();
  /// Those that its steps were taken in, with commas between: a run may resume on another device.
  std::string precisions;
  /// Empty until the decoder is trained by itself. Then it is the record of the training before that, and the steps
  /// count from 0 again.
  io::Metadata first_part;
};

void save_checkpoint(const io::Path& file, const Checkpoint& checkpoint);
Checkpoint load_checkpoint(const io::Path& file);

bool is_model_file(const io::Path& file);

/// Copies each layer of `from` whose shape fits. With frames of another side, the two beside the map do not.
void copy_fitting_layers(const Model& from, Model& to);

/// Puts the first three blocks of an ImageNet VGG16, in torchvision's naming and layout, into the encoder.
void import_vgg16(const io::Path& file, const Architecture& architecture, Weights& weights);

}  // namespace neckline::nn
