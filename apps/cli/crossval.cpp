#include "apps/cli/console.h"
#include "apps/cli/training.h"
#include "apps/report/validation.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/study/scoring.h"
#include "io/own_files.h"

namespace neckline::cli {
namespace {

using forming::Campaign;
using report::Json;
using report::rounded;

struct CrossvalOptions : TrainOptions {
  std::vector<std::string> always;
};

io::Path fold_file(const CrossvalOptions& options, std::size_t fold) {
  return io::Path(options.output) / text("fold-{}.safetensors", fold + 1);
}

/// Only when all are trained, and in the place of all earlier ones, so that the folder holds the folds of one run.
void save_folds(const std::vector<nn::Model>& models, const CrossvalOptions& options) {
  std::size_t fold = 0;
  for (const nn::Model& model : models) nn::save_model(fold_file(options, fold++), model);
  for (; io::output_kind(fold_file(options, fold)) == io::Output::model; ++fold) {
    if (std::error_code absent; !std::filesystem::equivalent(fold_file(options, fold), options.plan.init, absent))
      std::filesystem::remove(fold_file(options, fold));
  }
}

Json score_sheet(const std::string& name, const Campaign& campaign, const CrossvalOptions& options,
                 const forming::LoadedModel& model) {
  const std::string& method = options.plan.method;
  const forming::DiceScore dice = dice_score(campaign, method, model);
  const forming::Models models =
      method == forming::kPaper ? forming::Models{.paper = &model} : forming::Models{.network = &model};
  const auto results = [&] {
    ProgressLine progress("Scoring " + name, options.common.quiet);
    return evaluate(campaign, {models}, {.seed = options.common.seed, .methods = {method, forming::kLineFit}},
                    progress.callback());
  }();
  const forming::TruthScore own = truth_score(results, method), yardstick = truth_score(results, forming::kLineFit);

  Json sheet{{"sheet", name},
             {"material", material_of(campaign)},
             {"necking_frames", dice.frames},
             {"dice_foreground", rounded(dice.foreground)},
             {"dice_background", rounded(dice.background)}};
  if (own.scored > 0)
    sheet["against_simulated_truth"] = {{method, report::json_of(own)},
                                        {forming::kLineFit, report::json_of(yardstick)}};
  std::string line = text("{} held out: Dice {:.3f} for the neck and {:.4f} for the background, over {} frames",
                          name, dice.foreground, dice.background, dice.frames);
  if (own.found > 0)
    line += text("; {:.3f} from the true onset (line_fit {:.3f})", own.mean_distance, yardstick.mean_distance);
  if (!options.common.quiet) print(line + '\n');
  return sheet;
}

Exit run(const CrossvalOptions& options) {
  const std::vector<Campaign> campaigns = options.open_campaigns();
  std::map<std::string, std::vector<std::size_t>> by_material;
  for (std::size_t i = 0; i < campaigns.size(); ++i)
    by_material[lower_case(material_of(campaigns[i]))].push_back(i);
  if (by_material.size() < 2)
    throw UsageError("leaving one material out needs campaigns of two materials at least");
  std::vector<Campaign> always;
  for (const std::string& folder : options.always) {
    always.push_back(forming::open_campaign(folder, options.settings));
    if (by_material.contains(lower_case(material_of(always.back())))) {
      throw UsageError(text("--also-train-on {}: its material is one that is to be left out", folder));
    }
  }

  const io::Path scores_file = io::Path(options.output) / "crossval.json";
  io::require_replaceable(scores_file, {io::Output::crossval});
  for (std::size_t fold = 0; fold < by_material.size(); ++fold)
    require_model_place(fold_file(options, fold), options);

  ThreadPool pool(options.common.threads);
  const auto backend = options.backend(pool, by_material.size());
  Json sheets = Json::array();
  std::vector<nn::Model> models;
  for (const auto& [material, held_out] : by_material) {
    std::vector<Campaign> others;
    for (std::size_t i = 0; i < campaigns.size(); ++i) {
      if (std::ranges::count(held_out, i) == 0) others.push_back(campaigns[i]);
    }
    others.insert(others.end(), always.begin(), always.end());
    const io::Path file = fold_file(options, models.size());
    models.push_back(train_for(others, options, file, *backend, pool).model);
    const forming::LoadedModel model(*backend, models.back(), *forming::method_named(options.plan.method).recipe,
                                     options.plan.variant);
    for (const std::size_t i : held_out) {
      sheets.push_back(score_sheet(forming::entry_for(options.campaigns[i]).name, campaigns[i], options, model));
      sheets.back()["model"] = file.filename().string();
    }
  }
  Json json = report::output_json(io::Output::crossval);
  json.update({{"method", options.plan.method}, {"width", models.back().architecture.width}, {"sheets", sheets}});
  save_folds(models, options);
  io::write_atomically(scores_file, report::json_text(json));
  // Kept until now, so that a run that was stopped need not train its finished folds again.
  for (std::size_t fold = 0; fold < models.size(); ++fold)
    std::filesystem::remove(checkpoint_of(fold_file(options, fold)));
  return Exit::done;
}

}  // namespace

void define_crossval(Command command) {
  const auto options = std::make_shared<CrossvalOptions>();
  command.required("-o,--output", options->output, "Folder for crossval.json and the models");
  options->add_to(command);
  command.list("--also-train-on", options->always, "A campaign of another material that every fold trains on");
  command.action([options] {
    options->complete_plan();
    return run(*options);
  });
}

}  // namespace neckline::cli
