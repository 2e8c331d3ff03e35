#pragma once

#include <functional>
#include <optional>

#include "nn/model_file.h"
#include "nn/pair_batch.h"

namespace neckline::nn {

struct TrainingOptions {
  int steps = 3000;
  /// The most steps that follow them, in which the decoder alone is trained until Dice's coefficient stops rising.
  /// Either number may be 0.
  int decoder_steps = 0;
  int pairs = 16;
  /// The peak: the rate rises over the first 5 % of the steps, then falls along a cosine.
  double learning_rate = 1e-3;
  /// Steps between validations, each of which also writes a checkpoint.
  int validation_interval = 100;
  /// Steps between readings of the loss. Only for those does a GPU have to wait for the host.
  int log_interval = 10;
  /// A state replaces the one kept if its validation loss is below this many times the lowest so far.
  double validation_slack = 1;
  /// Validations without such a state after which training ends.
  int patience = 15;
  /// These three are the paper's.
  Pose (*draw_pose)(Random&) = random_pose;
  bool dropout = true;
  LossOptions loss;
  std::uint64_t seed = 1;
  /// Resumed if it exists. Empty for none.
  io::Path checkpoint;
};

struct TrainingStatus {
  /// The decoder's steps count on from `TrainingOptions::steps`.
  int step = 0;
  /// NaN between readings.
  double loss = NAN;
  /// NaN until the first validation.
  double best_validation_loss = NAN;
  /// The best so far, on the validation frames. NaN until the decoder is trained by itself.
  double dice = NAN;
};

/// Called after every step. Returning false stops training, with a checkpoint.
using TrainingObserver = std::function<bool(const TrainingStatus&)>;

/// Trains `start`'s weights and returns the state last kept, or nothing if the observer stopped it.
///
/// Each step draws its pairs, poses and dropout from a stream keyed by its number, so a resumed run gives the same
/// bits as an unbroken one.
std::optional<Model> train(engine::Backend& backend, Model start, const std::vector<Example>& training,
                           const std::vector<Example>& validation, const TrainingOptions& options,
                           const TrainingObserver& observer = {});

}  // namespace neckline::nn
