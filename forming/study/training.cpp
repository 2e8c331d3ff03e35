#include "forming/study/training.h"

#include <atomic>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/methods/catalogue.h"
#include "io/open_source.h"

namespace neckline::forming {
namespace {

enum Stream : std::uint8_t { kWeights = 100, kViews, kCalibration };

}  // namespace

Examples examples_for(const std::string& method, PaperVariant variant,
                      const std::shared_ptr<const io::StageSource>& source, const io::Settings& settings, int views,
                      Random random) {
  return method == kPaper ? weakly_labelled(source, settings, views, random, variant)
                          : labelled_by_truth(source, settings, views, random);
}

nn::Model starting_model(const TrainingPlan& plan) {
  const FrameRecipe& recipe = *method_named(plan.method).recipe;
  const std::optional<nn::Model> earlier =
      !plan.init.empty() && nn::is_model_file(plan.init) ? std::optional(nn::load_model(plan.init)) : std::nullopt;
  nn::Model model{
      .architecture = {.width = earlier ? earlier->architecture.width : plan.width, .side = recipe.side},
      .recipe = std::string(recipe.name),
      .provenance = {{"method", plan.method}, {"init", "He"}, {"program", NECKLINE_VERSION}}};
  model.weights = nn::initial_weights(model.architecture, Random(plan.options.seed).fork(kWeights));
  if (earlier) {
    nn::copy_fitting_layers(*earlier, model);
    model.provenance["init"] = "a model of " + earlier->recipe;
  } else if (!plan.init.empty()) {
    nn::import_vgg16(plan.init, model.architecture, model.weights);
    model.provenance["init"] = "ImageNet VGG16";
  }
  return model;
}

TrainingSet gather_examples(const std::vector<Campaign>& campaigns, const TrainingPlan& plan, ThreadPool& pool,
                            const Progress& progress) {
  std::vector<std::pair<const SpecimenEntry*, const io::Settings*>> specimens;
  for (const Campaign& campaign : campaigns) {
    for (const SpecimenEntry& entry : campaign.specimens) specimens.emplace_back(&entry, &campaign.settings);
  }
  TrainingSet set{.specimens = static_cast<int>(specimens.size())};
  if (set.specimens < 2)
    throw InputError("training needs two specimens at least: one to learn from and one to validate on");

  std::vector<Examples> examples(specimens.size());
  std::atomic<int> simulated = 0;
  for_each_with_progress(pool, set.specimens, progress, [&](int item, int) {
    const auto [entry, settings] = specimens[item];
    try {
      const std::shared_ptr<const io::StageSource> source = io::open_source(entry->path, *settings);
      examples[item] = examples_for(plan.method, plan.variant, source, settings->of_specimen(entry->name),
                                    plan.views, Random(plan.options.seed).fork(kViews).fork(item));
      if (source->recording().simulated) ++simulated;
    } catch (const InputError& error) {
      throw InputError(text("{}: {}", entry->name, error.what()));
    }
  });

  set.simulated = simulated;
  const int period = plan.method == kPaper ? 3 : 10;
  for (int item = 0; item < set.specimens; ++item) {
    Examples& part = item % period == 1 ? set.validation : set.training;
    const auto [entry, settings] = specimens[item];
    if (item % period == 1) set.held_out.push_back({entry->name, entry->path, settings->of_specimen(entry->name)});
    std::ranges::move(examples[item], std::back_inserter(part));
  }
  return set;
}

std::optional<nn::Model> fit_model(engine::Backend& backend, nn::Model start, const TrainingSet& set,
                                   const TrainingPlan& plan, const nn::TrainingObserver& observer) {
  start.provenance.insert({{"specimens", std::to_string(set.specimens)},
                           {"simulated_specimens", std::to_string(set.simulated)},
                           {"training_frames", std::to_string(set.training.size())},
                           {"validation_frames", std::to_string(set.validation.size())}});
  nn::TrainingOptions options = plan.options;
  // A few pairs make the validation loss jump about while the rest still improve.
  options.validation_slack = 2;
  if (plan.method == kNetwork) {
    // Its levels must be right to a few per cent, which the noise of dropout and a large pixel loss would prevent.
    options.draw_pose = nn::aligned_pose;
    options.dropout = false;
    // Where the true onset is ill defined, a label may be far off, and must not outweigh the rest.
    options.loss = {.pixel_share = 0.03F, .tolerance = 0.03F};
  } else {
    // The crops are turned and shifted already. Turning a finished mask, which is a pixel or two wide, would fray
    // it.
    options.draw_pose = nn::mirrored_pose;
    start.provenance["variant"] = plan.variant == PaperVariant::published ? "published" : "any camera";
  }
  if (plan.pixel_share) options.loss.pixel_share = static_cast<float>(*plan.pixel_share);
  start.provenance["pixel_share"] = text("{:g}", options.loss.pixel_share);
  std::optional<nn::Model> model =
      nn::train(backend, std::move(start), set.training, set.validation, options, observer);
  if (model && plan.method == kNetwork)
    calibration_of(LoadedModel(backend, *model, kRateRecipe), set.held_out, Random(options.seed).fork(kCalibration))
        .store_in(*model);
  return model;
}

}  // namespace neckline::forming
