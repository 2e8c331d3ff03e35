#include "apps/cli/training.h"

#include <atomic>
#include <csignal>

#include "apps/cli/console.h"
#include "apps/report/report.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/evaluation.h"
#include "io/own_files.h"
#include "nn/cost.h"

namespace neckline::cli {
namespace {

/// The paper's rate, which presumes ImageNet weights.
constexpr double kImageNetRate = 1e-5;
constexpr const char* kPublished = "published";
/// From a model of the same method, which need only adapt.
constexpr double kFineTuningRate = 3e-4;
constexpr int kFineTuningSteps = 500, kPublishedWidth = 64, kMostSteps = 10'000'000;

/// While one lives, Ctrl-C or a request to terminate only raises a flag. A second one ends the program at once.
class StopRequest {
 public:
  StopRequest() { handle_with(note); }
  ~StopRequest() { handle_with(SIG_DFL); }
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;

  static bool raised() { return flag; }

 private:
  static void handle_with(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, handler));
  }
  static void note(int signal) {
    flag = true;
    static_cast<void>(std::signal(signal, SIG_DFL));
  }

  static inline std::atomic<bool> flag = false;
};

}  // namespace

void TrainOptions::add_to(Command& command) {
  command.required("campaigns", campaigns, "Folders of specimens");
  command.choice("--method", plan.method, {forming::kNetwork, forming::kPaper},
                 "`network` needs simulated tests; `paper` takes any tests, without labels. By default the method "
                 "of --init, or else `network`");
  command.count("--width", plan.width, 0, 128,
                "Channels of the first block; 0 takes 16. The paper's network has 64");
  command.option(
      "--init", init,
      "A model to start from, whose width is taken: a file, or the shipped `paper` or `network`. Or ImageNet "
      "VGG16 weights in torchvision's naming, which need --width 64");
  command.count("--steps", plan.options.steps, 0, kMostSteps,
                "Most training steps; 0 takes 3000, or 500 to fine-tune");
  command.option(
      "--decoder-steps", decoder_steps,
      "Most steps that then train the decoder of `paper` alone, until Dice's coefficient stops rising; by "
      "default twice --steps");
  command.flag("--decoder-only", decoder_only,
               "Take only the decoder's steps. This changes the outline of a neck, but no membership");
  command.flag(
      "--as-published", as_published,
      "Train and score `paper` on the published frames, with one step for each difference, and without the "
      "decoder's steps");
  command.count("--pairs", plan.options.pairs, 0, 1024, "Pairs per step; 0 takes 16");
  command.option("--pixel-share", plan.pixel_share,
                 "The pixel loss's share of the whole loss, from 0 to 1; the rest is the contrastive loss's. By "
                 "default 0.5 for `paper`");
  command.choice(
      "--recipe", recipe, {kPublished},
      "`published` trains `paper` as its authors did: width 64, from the ImageNet weights of --init, with equal "
      "shares of both losses, at a rate of 0.00001. It includes --as-published");
  command.option("--learning-rate", learning_rate,
                 "Adam's peak rate: 0.001, or 0.0003 to fine-tune, or 0.00001 from ImageNet weights");
  command.count("--views", plan.views, 1, 64,
                "Ways in which each test is seen: other crops, and for `network` other cameras");
  add_settings(command, settings);
  common.add_to(command);
}

void TrainOptions::complete_plan() {
  plan.init = init == forming::kNetwork || init == forming::kPaper ? job::shipped_model(init) : io::Path(init);
  const bool ours = !init.empty() && nn::is_model_file(plan.init);
  const std::string frames = ours ? nn::load_model(plan.init).recipe : "";
  if (plan.pixel_share && !(*plan.pixel_share >= 0 && *plan.pixel_share <= 1))
    throw UsageError("--pixel-share must lie between 0 and 1");
  if (recipe == kPublished) {
    if (init.empty() || ours || plan.method == forming::kNetwork)
      throw UsageError("--recipe published trains `paper` from ImageNet weights; give their file with --init");
    plan.method = forming::kPaper;
  }
  if (plan.width == 0) plan.width = recipe == kPublished ? kPublishedWidth : forming::TrainingPlan().width;
  if (plan.method.empty())
    plan.method = frames == forming::kDifferenceRecipe.name ? forming::kPaper : forming::kNetwork;
  fine_tunes = frames == forming::method_named(plan.method).recipe->name;
  const nn::TrainingOptions usual;
  if (plan.options.steps == 0) plan.options.steps = fine_tunes ? kFineTuningSteps : usual.steps;
  if (as_published || recipe == kPublished) plan.variant = forming::PaperVariant::published;
  plan_decoder_steps();
  if (plan.options.pairs == 0) plan.options.pairs = usual.pairs;
  const double rate = fine_tunes ? kFineTuningRate : usual.learning_rate;
  plan.options.learning_rate = learning_rate.value_or(init.empty() || ours ? rate : kImageNetRate);
  plan.options.seed = common.seed;
}

void TrainOptions::plan_decoder_steps() {
  const bool paper = plan.method == forming::kPaper;
  if (!paper && (decoder_steps || decoder_only || as_published))
    throw UsageError("--decoder-steps, --decoder-only and --as-published are only for `paper`");
  if (decoder_only && !fine_tunes) throw UsageError("--decoder-only needs a model of `paper`; give it with --init");
  const bool usual = decoder_only || (paper && plan.variant != forming::PaperVariant::published);
  plan.options.decoder_steps = decoder_steps.value_or(usual ? 2 * plan.options.steps : 0);
  if (plan.options.decoder_steps < (decoder_only ? 1 : 0) || plan.options.decoder_steps > 2 * kMostSteps)
    throw UsageError(text("--decoder-steps must lie between {} and {}", decoder_only ? 1 : 0, 2 * kMostSteps));
  if (decoder_only) plan.options.steps = 0;
}

std::vector<forming::Campaign> TrainOptions::open_campaigns() const {
  std::vector<forming::Campaign> opened;
  opened.reserve(campaigns.size());
  for (const std::string& folder : campaigns) {
    opened.push_back(forming::open_campaign(folder, settings, output));
    if (!common.quiet) print(report::left_out_lines(opened.back()));
  }
  return opened;
}

std::unique_ptr<engine::Backend> TrainOptions::backend(ThreadPool& pool, std::size_t models) const {
  const double pairs =
      static_cast<double>(models) * (plan.options.steps + plan.options.decoder_steps) * plan.options.pairs;
  const double per_pair = nn::kFramesPerPair * multiplications_for(starting_model(plan).architecture);
  return common.choose_device(pool, pairs * per_pair).backend;
}

io::Path checkpoint_of(const io::Path& model_file) { return model_file.string() + ".checkpoint"; }

void require_model_place(const io::Path& file, const TrainOptions& options) {
  if (file.extension() != ".safetensors")
    throw UsageError(text("{}: a model's name must end in .safetensors", file.string()));
  if (std::error_code absent; std::filesystem::equivalent(file, options.plan.init, absent)) {
    throw UsageError(text("{}: is the file of --init; give the model another name", file.string()));
  }
  io::require_replaceable(file, {io::Output::model});
  io::require_replaceable(checkpoint_of(file), {io::Output::checkpoint});
}

Trained train_for(const std::vector<forming::Campaign>& campaigns, const TrainOptions& options,
                  const io::Path& file, engine::Backend& backend, ThreadPool& pool) {
  forming::TrainingPlan plan = options.plan;
  plan.options.checkpoint = checkpoint_of(file);
  nn::Model start = forming::starting_model(plan);

  const forming::TrainingSet set = [&] {
    ProgressLine progress("Reading specimens", options.common.quiet);
    return gather_examples(campaigns, plan, pool, progress.callback());
  }();

  const StopRequest stop;
  ProgressLine progress("Training " + file.stem().string(), options.common.quiet);
  double loss = NAN;
  const std::optional<nn::Model> model =
      fit_model(backend, std::move(start), set, plan, [&](const nn::TrainingStatus& status) {
        if (!std::isnan(status.loss)) loss = std::isnan(loss) ? status.loss : std::lerp(loss, status.loss, 0.1);
        std::string validation;
        if (!std::isnan(status.best_validation_loss))
          validation = text(", best validation loss {:.4f}", status.best_validation_loss);
        if (!std::isnan(status.dice)) validation = text(", decoder alone, best Dice {:.3f}", status.dice);
        progress.show(static_cast<double>(status.step) / (plan.options.steps + plan.options.decoder_steps),
                      std::isnan(loss) ? "" : text("loss {:.4f}{}", loss, validation));
        return !StopRequest::raised();
      });
  if (!model) throw Error(text("stopped. The same command resumes from {}", plan.options.checkpoint.string()));
  return {*model, set.held_out};
}

}  // namespace neckline::cli
