#pragma once

#include <string>
#include <vector>

#include "engine/base/progress.h"
#include "engine/base/thread_pool.h"
#include "forming/methods/recipe.h"
#include "forming/specimen/campaign.h"
#include "forming/study/calibration.h"
#include "forming/study/examples.h"
#include "nn/trainer.h"

namespace neckline::forming {

struct TrainingPlan {
  /// `kNetwork` or `kPaper`.
  std::string method;
  PaperVariant variant = PaperVariant::any_camera;
  int width = 16;
  /// A model of ours, whose width is then taken, or ImageNet VGG16 weights for the encoder. Empty for He's
  /// initialisation.
  io::Path init;
  /// Ways in which each test is seen.
  int views = 8;
  /// Of the pixel loss, beside the contrastive one. The method's usual share unless given.
  std::optional<double> pixel_share;
  nn::TrainingOptions options;
};

Examples examples_for(const std::string& method, PaperVariant variant,
                      const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings, int views,
                      Random random);

/// The untrained model. Made first, so that a wrong width or file is refused before the long work.
nn::Model starting_model(const TrainingPlan& plan);

struct TrainingSet {
  Examples training, validation;
  /// The specimens that `validation` is from.
  std::vector<HeldOut> held_out;
  int specimens = 0, simulated = 0;
};

/// Reads the specimens side by side. Whole specimens go to validation: every third for `paper`, as published, and
/// every tenth for `network`. Throws if one cannot be read.
TrainingSet gather_examples(const std::vector<Campaign>& campaigns, const TrainingPlan& plan, ThreadPool& pool,
                            const Progress& progress = {});

/// A model of `network` is calibrated too. Nothing if the observer stopped it.
std::optional<nn::Model> fit_model(engine::Backend& backend, nn::Model start, const TrainingSet& set,
                                   const TrainingPlan& plan, const nn::TrainingObserver& observer = {});

}  // namespace neckline::forming
