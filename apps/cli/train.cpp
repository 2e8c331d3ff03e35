#include "apps/cli/console.h"
#include "apps/cli/training.h"
#include "engine/base/text.h"
#include "forming/study/scoring.h"

namespace neckline::cli {
namespace {

std::string improvement_table(const forming::Improvement& improvement, const std::string& init) {
  if (improvement.rows.empty()) return "No held-out specimen shows a neck, so the two models cannot be compared.\n";
  std::string table = text("{} on held-out specimens\n{:<24}{:>8}{:>8}\n",
                           improvement.higher_is_better ? "Dice's coefficient" : "Distance from the true limit", "",
                           "before", "after");
  std::vector<forming::Improvement::Row> rows = improvement.rows;
  rows.push_back(improvement.mean());
  for (const auto& [name, before, after] : rows) table += text("{:<24}{:>8.3f}{:>8.3f}\n", name, before, after);
  return table + text("The new model is {} than {}: it gains on {} of {} specimens.\n",
                      improvement.is_better() ? "better" : "no better", init, improvement.gaining(),
                      improvement.rows.size());
}

/// Notes the outcome in the model, and returns it as a table.
std::string compare_with_start(Trained& trained, const TrainOptions& options, engine::Backend& backend) {
  const forming::FrameRecipe& recipe = *forming::method_named(options.plan.method).recipe;
  const forming::Improvement improvement =
      improvement_of({backend, nn::load_model(options.plan.init), recipe, options.plan.variant},
                     {backend, trained.model, recipe, options.plan.variant}, options.plan.method, trained.held_out);
  trained.model.provenance.insert({{"held_out_before", text("{:.4f}", improvement.mean().before)},
                                   {"held_out_after", text("{:.4f}", improvement.mean().after)}});
  return improvement_table(improvement, options.init);
}

std::string steps_kept(const io::Metadata& record) {
  std::string words;
  if (record.contains("lowest_validation_loss")) {
    words = text("step {} of {}; lowest validation loss {}", record.at("best_step"), record.at("steps"),
                 record.at("lowest_validation_loss"));
  }
  if (!record.contains("decoder_steps")) return words;
  return words + text("{}decoder step {} of {}; Dice's coefficient {} on the validation crops",
                      words.empty() ? "" : "; then ", record.at("best_decoder_step"), record.at("decoder_steps"),
                      record.at("validation_dice"));
}

Exit run(const TrainOptions& options) {
  require_model_place(options.output, options);
  ThreadPool pool(options.common.threads);
  const std::vector<forming::Campaign> campaigns = options.open_campaigns();
  const auto backend = options.backend(pool, 1);
  Trained trained = train_for(campaigns, options, options.output, *backend, pool);
  const std::string comparison = options.fine_tunes ? compare_with_start(trained, options, *backend) : "";
  const nn::Model& model = trained.model;
  nn::save_model(options.output, model);
  std::filesystem::remove(checkpoint_of(options.output));
  if (!options.common.quiet) {
    print(text("Wrote {}: {}\n", options.output, steps_kept(model.provenance)));
    print(comparison);
  }
  return Exit::done;
}

}  // namespace

void define_train(Command command) {
  const auto options = std::make_shared<TrainOptions>();
  command.required("-o,--output", options->output, "The model's file, NAME.safetensors");
  options->add_to(command);
  command.action([options] {
    options->complete_plan();
    return run(*options);
  });
}

}  // namespace neckline::cli
