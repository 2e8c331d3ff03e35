#include "nn/inference.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/cpu/cpu_backend.h"

namespace neckline::nn {
namespace {

std::vector<float> checked_values(const Variable& variable) {
  std::vector<float> values = variable.download();
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw NumericError("the network's output is not a number");
  }
  return values;
}

std::vector<Prediction> run(const SiameseUNet& network, std::span<const Frame> frames, bool segment) {
  const int side = network.architecture().side;
  const std::ptrdiff_t length = network.architecture().embedding_size();
  const std::size_t pixels = static_cast<std::size_t>(side) * side;
  const std::size_t per_pass = frames_per_pass(network);
  std::vector<Prediction> predictions;
  for (std::size_t first = 0; first < frames.size(); first += per_pass) {
    const auto batch = frames.subspan(first, std::min(per_pass, frames.size() - first));
    const int count = static_cast<int>(batch.size());
    std::vector<float> images;
    for (const Frame& frame : batch) images.insert(images.end(), frame.begin(), frame.end());
    const auto encoding = network.encode(Variable::constant(
        network.backend(), network.backend().upload({count, side, side, kInputChannels}, images)));
    const std::vector<float> embeddings = checked_values(encoding.embedding);
    const std::vector<float> classes =
        segment ? checked_values(softmax(network.decode(encoding))) : std::vector<float>();
    for (int item = 0; item < count; ++item) {
      Prediction& prediction = predictions.emplace_back();
      prediction.embedding.assign(embeddings.begin() + item * length, embeddings.begin() + (item + 1) * length);
      for (std::size_t pixel = 0; segment && pixel < pixels; ++pixel) {
        prediction.probability.push_back(classes[2 * (item * pixels + pixel) + 1]);
      }
    }
  }
  return predictions;
}

}  // namespace

int frames_per_pass(const SiameseUNet& network) {
  constexpr int kMost = 32, kLeast = 8, kCachedFloats = 700'000, kWidestNarrow = 32;
  const auto [width, side] = network.architecture();
  // A GPU needs many frames, and so do the dense weights of a wide network, to repay fetching them.
  if (width > kWidestNarrow || dynamic_cast<engine::CpuBackend*>(&network.backend()) == nullptr) return kMost;
  return std::clamp(kCachedFloats / (side * side * width), kLeast, kMost);
}

std::vector<Embedding> embed(const SiameseUNet& network, std::span<const Frame> frames) {
  std::vector<Embedding> embeddings;
  for (Prediction& prediction : run(network, frames, false)) embeddings.push_back(std::move(prediction.embedding));
  return embeddings;
}

std::vector<Prediction> predict(const SiameseUNet& network, std::span<const Frame> frames) {
  return run(network, frames, true);
}

}  // namespace neckline::nn
