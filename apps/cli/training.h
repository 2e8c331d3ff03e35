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

/// Trains with progress on show, and saves the model as `file`. Its checkpoint is `file` + ".checkpoint", which is
/// resumed if it is there. After Ctrl-C it throws, with the checkpoint written.
nn::Model train_to_file(const std::vector<forming::Campaign>& campaigns, const TrainOptions& options,
                        const io::Path& file, engine::Backend& backend, ThreadPool& pool);

io::Path checkpoint_of(const io::Path& model_file);

}  // namespace neckline::cli
