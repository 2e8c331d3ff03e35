#include "nn/siamese_unet.h"

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::nn {
namespace {

using engine::Activation;
using enum Activation;

constexpr std::array kConvsPerBlock{2, 2, 3};
constexpr std::size_t kEncoderLayers = 9;
constexpr float kDropoutRate = 0.5F;
/// Log odds of a neck pixel. Starting there spares the first hundreds of steps.
constexpr float kNeckPrior = -4.5F;

/// Applies the network's layers one after another.
class Layers {
 public:
  Layers(const std::vector<Variable>& parameters, std::size_t first) : next_(&parameters[2 * first]) {}

  /// `op` on `inputs` and the next layer's weight and bias.
  template <class Op, class... Inputs>
  auto next(const Op& op, Activation activation, const Inputs&... inputs) {
    next_ += 2;
    return op(inputs..., next_[-2], next_[-1], activation);
  }

 private:
  const Variable* next_;
};

}  // namespace

std::vector<Parameter> parameters_of(const Architecture& architecture) {
  const auto [width, side] = architecture;
  if (width < 1 || width > 128 || side < 8 || side > 256 || side % 8 != 0) {
    throw UsageError(text("a network of width {} for images of side {} cannot be built", width, side));
  }
  std::vector<Parameter> list;
  const auto add = [&](const std::string& layer, engine::Shape weight, int outputs, int map_side = 1) {
    list.push_back({layer + ".weight", std::move(weight), map_side});
    list.push_back({layer + ".bias", {outputs}, map_side});
  };
  int channels = kInputChannels;
  const auto add_conv = [&](const char* half, int block, int index, int outputs) {
    add(text("{}.conv{}_{}", half, block + 1, index + 1), {3, 3, channels, outputs}, outputs,
        architecture.side >> block);
    channels = outputs;
  };

  for (int block = 0; block < 3; ++block) {
    for (int i = 0; i < kConvsPerBlock[block]; ++i) add_conv("encoder", block, i, width << block);
  }
  const int map = side / 8 * (side / 8) * channels, hidden = 8 * width, embedding = architecture.embedding_size();
  add("encoder.hidden", {hidden, map}, hidden);
  add("encoder.bottleneck", {embedding, hidden}, embedding);
  add("decoder.hidden", {hidden, embedding}, hidden);
  add("decoder.map", {map, hidden}, map);
  for (int block = 2; block >= 0; --block) {
    for (int i = kConvsPerBlock[block] - 1; i > 0; --i) add_conv("decoder", block, i, channels);
    add_conv("decoder", block, 0, block > 0 ? channels / 2 : 2);
  }
  return list;
}

Weights initial_weights(const Architecture& architecture, Random random) {
  Weights weights;
  for (const Parameter& parameter : parameters_of(architecture)) {
    const engine::Shape& shape = parameter.shape;
    Random stream = random.fork(weights.size());
    std::vector<float>& values = weights.emplace_back(engine::element_count(shape));
    if (shape.size() == 1) continue;
    const double deviation = std::sqrt(2.0 / (shape.size() == 2 ? shape[1] : 9 * shape[2]));
    for (float& value : values) value = static_cast<float>(deviation * stream.normal());
  }
  weights.back()[1] = kNeckPrior;
  return weights;
}

SiameseUNet::SiameseUNet(engine::Backend& backend, const Architecture& architecture, const Weights& weights,
                         bool trainable)
    : architecture_(architecture) {
  const std::vector<Parameter> list = parameters_of(architecture);
  if (weights.size() != list.size())
    throw ShapeError(text("the network has {} arrays, not {}", list.size(), weights.size()));
  for (std::size_t i = 0; i < list.size(); ++i) {
    const engine::Tensor values = backend.upload(list[i].shape, weights[i]);
    if (!trainable) backend.freeze(values);
    parameters_.push_back(trainable ? Variable::parameter(backend, values) : Variable::constant(backend, values));
  }
}

SiameseUNet::Encoding SiameseUNet::encode(const Variable& images, std::optional<Random> dropout) const {
  Layers layers(parameters_, 0);
  Encoding encoding;
  Variable x = images;
  for (int block = 0; block < 3; ++block) {
    for (int i = 1; i < kConvsPerBlock[block]; ++i) x = layers.next(engine::conv, relu, x);
    const auto [map, pooled] = layers.next(engine::conv_and_pool, relu, x);
    encoding.skips[block] = map;
    x = pooled;
  }
  encoding.embedding = embed(x, dropout);
  return encoding;
}

Variable SiameseUNet::embed(const Variable& pooled, std::optional<Random> dropout) const {
  Layers layers(parameters_, kEncoderLayers - 2);
  const engine::Shape& map = pooled.shape();
  Variable x = layers.next(engine::dense, relu, reshape(pooled, {map[0], map[1] * map[2] * map[3]}));
  if (dropout) x = engine::dropout(x, kDropoutRate, *dropout);
  return l2_normalize(layers.next(engine::dense, none, x));
}

Variable SiameseUNet::decode(const Encoding& encoding) const {
  Layers layers(parameters_, kEncoderLayers);
  const int side = architecture_.side / 8;
  Variable x = layers.next(engine::dense, relu, encoding.embedding);
  x = layers.next(engine::dense, relu, x);
  x = reshape(x, {x.shape()[0], side, side, 4 * architecture_.width});
  for (int block = 2; block >= 0; --block) {
    x = layers.next(engine::conv_of_sum, relu, x, encoding.skips[block]);
    for (int i = 1; i < kConvsPerBlock[block]; ++i) x = layers.next(engine::conv, block == 0 ? none : relu, x);
  }
  return x;
}

SiameseUNet::Encoding SiameseUNet::Encoding::first(int count) const {
  return {first_items(embedding, count),
          {first_items(skips[0], count), first_items(skips[1], count), first_items(skips[2], count)}};
}

Weights SiameseUNet::weights() const {
  Weights weights;
  for (const Variable& parameter : parameters_) weights.push_back(parameter.download());
  return weights;
}

}  // namespace neckline::nn
