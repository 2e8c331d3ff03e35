#include "apps/job/workers.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/digest.h"
#include "nn/cost.h"

namespace neckline::job {
namespace {

/// By method. A model given by --model serves the method whose frames it was trained on.
std::map<std::string, nn::Model> load_models(const std::vector<std::string>& files,
                                             const std::vector<std::string>& methods, ThreadPool& pool,
                                             report::Provenance& provenance) {
  std::map<std::string, nn::Model> models;
  for (const std::string& file : files) {
    nn::Model model = forming::read_model(file);
    const std::string method =
        model.recipe == forming::kDifferenceRecipe.name ? forming::kPaper : forming::kNetwork;
    if (!models.emplace(method, std::move(model)).second)
      throw UsageError(text("--model: two models are for `{}`", method));
    provenance["model." + method] = file;
    provenance["sha256." + method] = io::digest_of_file(file);
  }
  for (const std::string method : {forming::kNetwork, forming::kPaper}) {
    if (models.contains(method) || std::ranges::count(methods, method) == 0) continue;
    provenance["model." + method] = "shipped";
    pool.for_each(2, [&, file = shipped_model(method)](int task, int) {
      if (task == 0) models[method] = nn::load_model(file);
      if (task == 1) provenance["sha256." + method] = io::digest_of_file(file);
    });
  }
  return models;
}

}  // namespace

void MethodOptions::add_to(Keys& keys) {
  keys.list("--methods", methods, "The methods to run, separated by commas; by default all", true);
  keys.list("--model", models, "A model to use instead of the shipped one for its method");
  keys.flag("--as-published", as_published,
            "Run `paper` exactly as published: one step for each difference, and each frame's own membership. Its "
            "limits then depend on the camera");
}

/// Everything that one specimen needs for itself while it is evaluated.
struct Workers::Worker {
  Worker(int threads, const nn::ChosenDevice& device) : pool(threads), backend(device.another(pool)) {}

  [[nodiscard]] const forming::LoadedModel* model_for(const char* method) const {
    return loaded.contains(method) ? &loaded.at(method) : nullptr;
  }

  ThreadPool pool;
  std::unique_ptr<engine::Backend> backend;
  std::map<std::string, forming::LoadedModel> loaded;
};

Workers::Workers(const CommonOptions& common, const MethodOptions& wanted, int specimens)
    : options{.seed = common.seed, .methods = forming::chosen_methods(wanted.methods)} {
  ThreadPool pool(common.threads);
  provenance = {{"version", NECKLINE_VERSION}, {"seed", std::to_string(common.seed)}};
  const std::map<std::string, nn::Model> stored = load_models(wanted.models, options.methods, pool, provenance);
  // An estimate for a typical test: its stages, in the several versions that a method looks at.
  constexpr double kFramesPerSpecimen = 300;
  double multiplications = 0;
  for (const auto& [method, model] : stored)
    multiplications += kFramesPerSpecimen * specimens * multiplications_for(model.architecture);
  const nn::ChosenDevice device = common.choose_device(pool, multiplications);
  provenance["device"] = device.backend->name();
  provenance["precision"] = name_of(device.backend->precision());

  // Evaluating specimens in parallel uses the cores better than splitting one network's layers. More workers would
  // exceed the memory limit.
  constexpr int kMostWorkers = 8;
  const int count = std::min({pool.size(), kMostWorkers, specimens});
  options.reading_threads = pool.size() / count;
  const auto variant = wanted.as_published ? forming::PaperVariant::published : forming::PaperVariant::any_camera;
  if (wanted.as_published) provenance["variant.paper"] = "published";
  // Reading takes longer than the network does on a GPU, so one GPU also serves several workers.
  while (std::ssize(workers_) < count)
    workers_.push_back(std::make_unique<Worker>(options.reading_threads, device));
  models.resize(count);
  pool.for_each(count, [&](int item, int) {
    Worker& worker = *workers_[item];
    for (const auto& [method, model] : stored)
      worker.loaded.try_emplace(method, *worker.backend, model, *forming::method_named(method).recipe, variant);
    models[item] = {worker.model_for(forming::kNetwork), worker.model_for(forming::kPaper)};
  });
}

Workers::~Workers() = default;

}  // namespace neckline::job
