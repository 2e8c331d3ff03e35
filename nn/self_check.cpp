#include "nn/self_check.h"

#include <map>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "nn/adam.h"
#include "nn/pair_batch.h"

namespace neckline::nn {
namespace {

/// The narrowest width at which the inner layers use tensor cores.
constexpr Architecture kProbe{.width = 8, .side = 16};

/// Relative L2 errors, by `Precision`. A ReLU that rounding tips over changes a gradient by far more than the
/// rounding itself.
constexpr std::array kOutputTolerance{1e-4, 1e-2, 5e-2, 1e-2};
constexpr std::array kGradientTolerance{1e-2, 2e-1, 5e-1, 2e-1};

struct Trial {
  std::map<std::string, std::vector<float>> outputs, gradients;
};

std::vector<Example> probe_examples(Random random) {
  std::vector<Example> examples(4);
  for (std::size_t i = 0; i < examples.size(); ++i) {
    examples[i].necked = i % 2 == 1;
    for (int pixel = 0; pixel < kProbe.side * kProbe.side; ++pixel) {
      examples[i].mask.push_back(examples[i].necked && random.chance(0.3) ? 1 : 0);
      for (int channel = 0; channel < kInputChannels; ++channel)
        examples[i].frame.push_back(static_cast<float>(random.normal()));
    }
  }
  return examples;
}

Trial trial_on(engine::Backend& backend) {
  const Random random(1);
  const std::vector<Parameter> parameters = parameters_of(kProbe);
  Weights weights = initial_weights(kProbe, random.fork(0));
  // Biases start as zero, which would hide a kernel that forgets them.
  Random biases = random.fork(1);
  for (std::size_t i = 1; i < weights.size(); i += 2) {
    for (float& bias : weights[i]) bias = static_cast<float>(biases.uniform(0, 0.3));
  }
  const SiameseUNet network(backend, kProbe, weights, true);
  const std::vector<Example> examples = probe_examples(random.fork(2));
  const PairBatch batch = PairSampler(backend, examples, kProbe.side).draw(4, random.fork(3));

  Trial trial;
  const SiameseUNet::Encoding encoding = network.encode(Variable::constant(backend, batch.images));
  trial.outputs["embedding"] = encoding.embedding.download();
  trial.outputs["segmentation"] = softmax(network.decode(encoding)).download();
  trial.outputs["embedding of one frame"] =
      network.encode(Variable::constant(backend, batch.images.slice(0, 1))).embedding.download();
  const Variable loss = pair_loss(network, batch, random.fork(4));
  trial.outputs["loss"] = loss.download();
  loss.backward();
  for (std::size_t i = 0; i < parameters.size(); ++i)
    trial.gradients["gradient of " + parameters[i].name] = backend.download(network.parameters()[i].gradient());

  // From a gradient that is the same on both: the weight itself.
  const Variable& first = network.parameters().front();
  static_cast<void>(first.take_gradient());
  first.backward(backend.upload(first.shape(), weights.front()));
  Adam({first}, {}).step(1);
  trial.outputs["step of Adam"] = first.download();
  return trial;
}

void compare(const std::map<std::string, std::vector<float>>& wanted,
             const std::map<std::string, std::vector<float>>& got, double tolerance, const std::string& device) {
  for (const auto& [name, values] : wanted) {
    double error = 0, size = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      error += std::pow(got.at(name).at(i) - values[i], 2);
      size += std::pow(values[i], 2);
    }
    if (const double relative = std::sqrt(error / size); !(relative <= tolerance)) {
      throw DeviceError(text("{} computes wrongly: its {} differs from the CPU's by {:.2g}, where {:g} is allowed",
                             device, name, relative, tolerance));
    }
  }
}

}  // namespace

void check_against(engine::Backend& trusted, engine::Backend& candidate) {
  const Trial wanted = trial_on(trusted), got = trial_on(candidate);
  const auto precision = static_cast<std::size_t>(candidate.precision());
  compare(wanted.outputs, got.outputs, kOutputTolerance.at(precision), candidate.name());
  compare(wanted.gradients, got.gradients, kGradientTolerance.at(precision), candidate.name());
}

}  // namespace neckline::nn
