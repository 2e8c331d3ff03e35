#include "nn/trainer.h"

#include <bit>
#include <numbers>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "nn/dice.h"

namespace neckline::nn {
namespace {

constexpr int kValidationBatches = 16;
constexpr std::size_t kMostCentreFrames = 4096;
enum Stream : std::uint8_t { kPairs, kDropout, kValidation, kDecoderImages };

/// One of the two parts of a training.
struct Part {
  int steps, validation_interval;
  double learning_rate, validation_slack;
  std::function<Variable(const SiameseUNet&, int step)> loss;
  /// Lower is better.
  std::function<double(const SiameseUNet&)> validate;
};

double learning_rate_at(int step, const Part& part) {
  const double done = static_cast<double>(step) / (part.steps + 1);
  return part.learning_rate * std::min(done / 0.05, 1.0) * (1 + std::cos(std::numbers::pi * done)) / 2;
}

std::string fingerprint_of(const Model& start, const std::vector<Example>& training,
                           const std::vector<Example>& validation, const TrainingOptions& options) {
  // FNV-1a, by words.
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&](const auto& values) {
    for (const auto value : values)
      hash = (hash ^ std::bit_cast<std::uint32_t>(static_cast<float>(value))) * 0x100000001b3;
  };
  for (const auto& values : start.weights) add(values);
  for (const auto* examples : {&training, &validation}) {
    for (const Example& example : *examples) {
      add(example.frame);
      add(example.mask);
      add(std::array{example.level()});
    }
  }
  return text("{:016x} steps={} pairs={} rate={} interval={} slack={} patience={} seed={}{}", hash, options.steps,
              options.pairs, options.learning_rate, options.validation_interval, options.validation_slack,
              options.patience, options.seed,
              options.decoder_steps > 0 ? text(" decoder={}", options.decoder_steps) : "");
}

Checkpoint first_checkpoint(const Model& start, std::string fingerprint, const io::Path& file) {
  if (file.empty() || !std::filesystem::exists(file)) {
    return {.architecture = start.architecture,
            .recipe = start.recipe,
            .fingerprint = std::move(fingerprint),
            .weights = start.weights,
            .best_weights = start.weights};
  }
  Checkpoint stored = load_checkpoint(file);
  if (stored.fingerprint != fingerprint || stored.recipe != start.recipe ||
      stored.architecture != start.architecture) {
    throw UsageError(text(
        "{}: was written with other data or settings. Repeat its command to resume, or delete it to start anew",
        file.string()));
  }
  return stored;
}

double finite_loss(const Variable& loss, int step) {
  const double value = loss.download().front();
  if (!std::isfinite(value))
    throw NumericError(text("training diverged by step {}; lower the learning rate", step));
  return value;
}

/// On the same pairs every time, so that two values differ only by the weights.
double validation_loss(const SiameseUNet& network, const PairSampler& sampler, const TrainingOptions& options) {
  double sum = 0;
  for (int batch = 0; batch < kValidationBatches; ++batch) {
    const PairBatch pairs = sampler.draw(options.pairs, Random(options.seed).fork(kValidation).fork(batch));
    sum += pair_loss(network, pairs, std::nullopt, options.loss).download().front();
  }
  return sum / kValidationBatches;
}

/// The mean over the frames that show a neck.
double validation_dice(const SiameseUNet& network, const std::vector<Example>& examples) {
  constexpr std::size_t kMostFrames = 512;
  std::vector<const Example*> necked;
  for (const Example& example : examples) {
    if (example.necked) necked.push_back(&example);
  }
  double sum = 0, count = 0;
  for (std::size_t i = 0; i < necked.size(); i += 1 + necked.size() / kMostFrames, ++count) {
    Overlap overlap;
    overlap.add(predict(network, {&necked[i]->frame, 1}).front().probability, necked[i]->mask);
    // It is NaN if both are empty, and so agree.
    sum += std::fmin(overlap.foreground_dice(), 1);
  }
  return sum / count;
}

/// The ends of the line that fits the embeddings best, as a function of their level. For two plain classes these
/// are their means. Where levels are graded, only those between 0 and 1 count: the others may lie anywhere beyond.
std::array<Embedding, 2> class_centres(const SiameseUNet& network, const std::vector<Example>& examples) {
  std::vector<const Example*> members;
  for (const Example& example : examples) {
    if (!example.graded || (example.level() > 0 && example.level() < 1)) members.push_back(&example);
  }
  std::vector<Frame> frames;
  std::vector<double> levels;
  for (std::size_t i = 0; i < members.size(); i += 1 + members.size() / kMostCentreFrames) {
    frames.push_back(members[i]->frame);
    levels.push_back(members[i]->level());
  }
  const std::vector<Embedding> embeddings = embed(network, frames);
  std::array<Embedding, 2> centres;
  const double mean_level = std::reduce(levels.begin(), levels.end()) / static_cast<double>(levels.size());
  for (int axis = 0; axis < network.architecture().embedding_size(); ++axis) {
    double mean = 0, covariance = 0, variance = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      mean += embeddings[i][axis] / static_cast<double>(levels.size());
      covariance += embeddings[i][axis] * (levels[i] - mean_level);
      variance += std::pow(levels[i] - mean_level, 2);
    }
    for (const int end : {0, 1})
      centres[end].push_back(static_cast<float>(mean + (end - mean_level) * covariance / variance));
  }
  return centres;
}

/// Goes on from `state`, and leaves the weights to keep in it. Returns the steps taken, or nothing if it was
/// stopped.
std::optional<int> run_part(engine::Backend& backend, const Part& part, const TrainingOptions& options,
                            const TrainingObserver& observer, Checkpoint& state) {
  const SiameseUNet network(backend, state.architecture, state.weights, true);
  Adam adam(network.parameters(), state.optimiser);
  int step = state.optimiser.steps;
  // Each of these is as large as the network, and the device has them now.
  state.weights = Weights();
  state.optimiser = {};
  if (const std::string precision = name_of(backend.precision());
      step < part.steps && state.precisions.find(precision) == std::string::npos) {
    state.precisions += (state.precisions.empty() ? "" : ",") + precision;
  }

  while (step < part.steps && (step - state.best_step) / part.validation_interval < options.patience) {
    ++step;
    const Variable loss = part.loss(network, step);
    adam.descend(loss, learning_rate_at(step, part));

    TrainingStatus status{.step = step};
    const bool validate = step % part.validation_interval == 0 || step == part.steps;
    if (validate || step % options.log_interval == 0) status.loss = finite_loss(loss, step);
    if (const double value = validate ? part.validate(network) : NAN;
        value < part.validation_slack * state.best_loss) {
      state.best_loss = std::min(state.best_loss, value);
      state.best_step = step;
      state.best_weights = network.weights();
    }
    if (!state.first_part.empty()) {
      status.step += options.steps;
      status.dice = 1 - state.best_loss;
    } else if (state.best_step > 0) {
      status.best_validation_loss = state.best_loss;
    }
    const bool go_on = !observer || observer(status);
    if ((validate || !go_on) && !options.checkpoint.empty()) {
      // A diverged state must not replace the last good checkpoint.
      finite_loss(loss, step);
      state.weights = network.weights();
      state.optimiser = adam.state();
      save_checkpoint(options.checkpoint, state);
      state.weights = Weights();
      state.optimiser = {};
    }
    if (!go_on) return std::nullopt;
  }
  return step;
}

/// Both halves of the network, by equation 5.
Part whole_network(const PairSampler& training, const PairSampler& validation, const TrainingOptions& options) {
  const auto loss = [&](const SiameseUNet& network, int step) {
    const Random random(options.seed);
    return pair_loss(network, training.draw(options.pairs, random.fork(kPairs).fork(step)),
                     options.dropout ? std::optional(random.fork(kDropout).fork(step)) : std::nullopt,
                     options.loss);
  };
  return {options.steps,
          options.validation_interval,
          options.learning_rate,
          options.validation_slack,
          loss,
          [&](const SiameseUNet& network) { return validation_loss(network, validation, options); }};
}

/// The decoder behind the frozen encoder, by equation 4.
Part decoder_alone(const PairSampler& training, const std::vector<Example>& validation,
                   const TrainingOptions& options) {
  // Dice's coefficient rises most while the rate falls at the end, so the patience must grow with the steps.
  constexpr int kMostValidations = 30;
  const auto loss = [&](const SiameseUNet& network, int step) {
    return decoder_loss(network,
                        training.draw_singles(options.pairs, Random(options.seed).fork(kDecoderImages).fork(step)));
  };
  return {options.decoder_steps,
          std::max(options.validation_interval, options.decoder_steps / kMostValidations),
          options.learning_rate,
          1,
          loss,
          [&](const SiameseUNet& network) { return 1 - validation_dice(network, validation); }};
}

}  // namespace

std::optional<Model> train(engine::Backend& backend, Model start, const std::vector<Example>& training,
                           const std::vector<Example>& validation, const TrainingOptions& options,
                           const TrainingObserver& observer) {
  if (options.steps < 0 || options.decoder_steps < 0 || options.steps + options.decoder_steps < 1 ||
      options.pairs < 1 || options.validation_interval < 1 || options.log_interval < 1 || options.patience < 1 ||
      !(options.learning_rate > 0)) {
    throw UsageError("training: steps, pairs, learning rate, intervals and patience must be positive");
  }
  const PairSampler sampler(backend, training, start.architecture.side, options.draw_pose);
  const PairSampler validation_sampler(backend, validation, start.architecture.side, options.draw_pose);
  const Part decoder = decoder_alone(sampler, validation, options);
  Checkpoint state =
      first_checkpoint(start, fingerprint_of(start, training, validation, options), options.checkpoint);
  start.weights = Weights();

  if (state.first_part.empty()) {
    const std::optional<int> steps =
        run_part(backend, whole_network(sampler, validation_sampler, options), options, observer, state);
    if (!steps) return std::nullopt;
    if (*steps > 0 && state.best_step == 0)
      throw NumericError("training gave no finite validation loss; lower the learning rate");
    state.first_part = {{"steps", std::to_string(*steps)}, {"best_step", std::to_string(state.best_step)}};
    if (*steps > 0) state.first_part["lowest_validation_loss"] = text("{:.5f}", state.best_loss);
    if (decoder.steps > 0) {
      state.weights = state.best_weights;
      state.best_step = 0;
      state.best_loss = decoder.validate(SiameseUNet(backend, state.architecture, state.weights, false));
    }
  }
  if (decoder.steps > 0) {
    const std::optional<int> steps = run_part(backend, decoder, options, observer, state);
    if (!steps) return std::nullopt;
    start.provenance.insert({{"decoder_steps", std::to_string(*steps)},
                             {"best_decoder_step", std::to_string(state.best_step)},
                             {"validation_dice", text("{:.4f}", 1 - state.best_loss)}});
  }

  start.weights = std::move(state.best_weights);
  const SiameseUNet best(backend, start.architecture, start.weights, false);
  start.class_centres = class_centres(best, training);
  start.provenance.merge(state.first_part);
  start.provenance.insert({{"learning_rate", text("{}", options.learning_rate)},
                           {"pairs", std::to_string(options.pairs)},
                           {"precision", state.precisions},
                           {"seed", std::to_string(options.seed)}});
  return start;
}

}  // namespace neckline::nn
