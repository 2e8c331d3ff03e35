#include "apps/cli/console.h"
#include "apps/cli/training.h"
#include "engine/base/text.h"

namespace neckline::cli {
namespace {

Exit run(const TrainOptions& options) {
  require_model_place(options.output, options);
  ThreadPool pool(options.common.threads);
  const nn::Model model =
      train_for(options.open_campaigns(), options, options.output, *options.common.backend(pool), pool);
  nn::save_model(options.output, model);
  std::filesystem::remove(checkpoint_of(options.output));
  if (!options.common.quiet) {
    print(text("Wrote {}: step {} of {}; lowest validation loss {}\n", options.output,
               model.provenance.at("best_step"), model.provenance.at("steps"),
               model.provenance.at("lowest_validation_loss")));
  }
  return Exit::done;
}

}  // namespace

void define_train(Command command) {
  const auto options = std::make_shared<TrainOptions>();
  command.required("-o,--output", options->output, "The model's file, NAME.safetensors");
  options->add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
