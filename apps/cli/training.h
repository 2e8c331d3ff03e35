#pragma once

#include "apps/cli/command.h"
#include "apps/job/common_options.h"
#include "forming/study/training.h"

namespace neckline::cli {

/// What `train` and `crossval` share.
struct TrainOptions {
  job::CommonOptions common;
  std::vector<std::string> campaigns;
  std::string output, init, recipe;
  io::Settings settings;
  /// Without a method, width, steps or pairs where none were given.
  forming::TrainingPlan plan{.width = 0, .options = {.steps = 0, .pairs = 0}};
  std::optional<double> learning_rate;
  std::optional<int> decoder_steps;
  bool as_published = false, decoder_only = false;
  /// Whether it starts from a model that could serve its method as it is.
  bool fine_tunes = false;

  void add_to(Command& command);
  /// Fills in the plan, whose defaults depend on what it starts from.
  void complete_plan();
  [[nodiscard]] std::vector<forming::Campaign> open_campaigns() const;
  /// To train so many models on.
  [[nodiscard]] std::unique_ptr<engine::Backend> backend(ThreadPool& pool, std::size_t models) const;

 private:
  void plan_decoder_steps();
};

/// Throws `UsageError` unless a model and its checkpoint may be written there.
void require_model_place(const io::Path& file, const TrainOptions& options);

struct Trained {
  nn::Model model;
  std::vector<forming::HeldOut> held_out;
};

/// Trains, with progress on show, the model that is to be saved as `file`. Its checkpoint is `file` +
/// ".checkpoint", which is resumed if it is there. After Ctrl-C it throws, with the checkpoint written.
Trained train_for(const std::vector<forming::Campaign>& campaigns, const TrainOptions& options,
                  const io::Path& file, engine::Backend& backend, ThreadPool& pool);

io::Path checkpoint_of(const io::Path& model_file);

}  // namespace neckline::cli
