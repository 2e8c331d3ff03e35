#pragma once

#include "apps/cli/common_options.h"
#include "forming/study/training.h"

namespace neckline::cli {

/// What `train` and `crossval` share.
struct TrainOptions {
  CommonOptions common;
  std::vector<std::string> campaigns;
  std::string output, init;
  io::Settings settings;
  forming::TrainingPlan plan{.method = "network"};
  std::optional<double> learning_rate;

  void add_to(Command& command);
  [[nodiscard]] std::vector<forming::Campaign> open_campaigns() const;
};

/// Throws `UsageError` unless a model and its checkpoint may be written there.
void require_model_place(const io::Path& file, const TrainOptions& options);

/// Trains, with progress on show, the model that is to be saved as `file`. Its checkpoint is `file` +
/// ".checkpoint", which is resumed if it is there. After Ctrl-C it throws, with the checkpoint written.
nn::Model train_for(const std::vector<forming::Campaign>& campaigns, const TrainOptions& options,
                    const io::Path& file, engine::Backend& backend, ThreadPool& pool);

io::Path checkpoint_of(const io::Path& model_file);

}  // namespace neckline::cli
