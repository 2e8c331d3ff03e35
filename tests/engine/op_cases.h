#pragma once

// One table of cases serves the gradient checks and the comparison of every back end with the reference.

#include <algorithm>
#include <functional>
#include <ostream>
#include <string>

#include "engine/ops.h"
#include "tests/support/numbers.h"

namespace neckline::testing {

using Inputs = std::vector<engine::Variable>;

struct OpCase {
  std::string name;
  std::vector<engine::Shape> inputs;
  std::function<engine::Variable(const Inputs&)> op;

  friend std::ostream& operator<<(std::ostream& stream, const OpCase& c) { return stream << c.name; }
};

inline engine::Tensor zeros_and_ones(engine::Backend& backend, const engine::Shape& shape) {
  std::vector<float> values(engine::element_count(shape));
  for (std::size_t i = 0; i < values.size(); i += 2) values[i] = 1;
  return backend.upload(shape, values);
}

inline OpCase conv_case(std::string name, const engine::Shape& x, int outputs, engine::Activation activation) {
  return {std::move(name), {x, {3, 3, x[3], outputs}, {outputs}}, [=](const Inputs& v) {
            return conv(v[0], v[1], v[2], activation);
          }};
}

inline OpCase dense_case(std::string name, int items, int inputs, int outputs, engine::Activation activation) {
  return {std::move(name), {{items, inputs}, {outputs, inputs}, {outputs}}, [=](const Inputs& v) {
            return dense(v[0], v[1], v[2], activation);
          }};
}

inline std::vector<OpCase> op_cases() {
  using enum engine::Activation;
  // Sizes straddle the vector widths, the tiles and the blocks of the fast kernels. ReLU is on the cases with few
  // pixels, where a finite difference does not cross its kink.
  return {
      conv_case("ConvOnePixel", {1, 1, 1, 1}, 1, none),
      conv_case("ConvFromThreeChannels", {2, 12, 12, 3}, 16, none),
      conv_case("ConvToTwoChannels", {2, 9, 14, 16}, 2, none),
      conv_case("ConvToThreeChannelsInBands", {2, 40, 3, 5}, 3, none),
      conv_case("ConvThinOnBothSides", {1, 2, 3, 2}, 3, relu),
      conv_case("ConvWideWithManyTiles", {200, 1, 1, 92}, 90, none),
      conv_case("ConvOddChannels", {3, 7, 5, 19}, 37, relu),
      conv_case("ConvWide", {1, 6, 6, 136}, 80, none),
      conv_case("ConvManyTiles", {9, 18, 22, 4}, 5, none),
      conv_case("ConvFewImagesInPacks", {3, 5, 11, 20}, 12, none),
      conv_case("ConvManyImagesInEights", {5, 4, 3, 8}, 16, none),
      conv_case("ConvInSmallTiles", {2, 4, 8, 50}, 45, none),
      {"ConvAndPool",
       {{2, 8, 14, 5}, {3, 3, 5, 19}, {19}},
       [](const Inputs& v) {
         const auto [map, pooled] = conv_and_pool(v[0], v[1], v[2], none);
         return upsample_add(pooled, map);
       }},
      dense_case("DenseOneItem", 1, 5, 3, none),
      dense_case("DenseLong", 19, 1100, 53, relu),
      dense_case("DenseInEights", 4, 40, 24, none),
      dense_case("DenseManyItems", 70, 9, 300, none),
      {"MaxPool", {{3, 6, 4, 21}}, [](const Inputs& v) { return max_pool(v[0]); }},
      {"MaxPoolInPacks", {{3, 6, 4, 12}}, [](const Inputs& v) { return max_pool(v[0]); }},
      {"UpsampleAddInPacks",
       {{2, 3, 5, 8}, {2, 6, 10, 8}},
       [](const Inputs& v) { return upsample_add(v[0], v[1]); }},
      {"UpsampleAdd", {{2, 3, 5, 18}, {2, 6, 10, 18}}, [](const Inputs& v) { return upsample_add(v[0], v[1]); }},
      {"Reshape", {{2, 3, 4}}, [](const Inputs& v) { return reshape(v[0], {6, 4}); }},
      {"FirstItems", {{5, 7}}, [](const Inputs& v) { return first_items(v[0], 2); }},
      {"WeightedSum", {{3, 7001}, {3, 7001}}, [](const Inputs& v) { return weighted_sum(0.3F, v[0], -2, v[1]); }},
      {"Dropout", {{4, 33}}, [](const Inputs& v) { return dropout(v[0], 0.4F, Random(5)); }},
      {"L2Normalize", {{4, 9}}, [](const Inputs& v) { return l2_normalize(v[0]); }},
      {"Softmax", {{2, 3, 3, 2}}, [](const Inputs& v) { return softmax(v[0]); }},
      {"SoftmaxOfThree", {{5, 3}}, [](const Inputs& v) { return softmax(v[0]); }},
      {"ContrastiveLossWithTolerance",
       {{4, 5}},
       [](const Inputs& v) {
         return contrastive_loss(v[0], v[0].backend().upload({2}, std::vector<float>{0, 0.9F}), 9, 0.2F);
       }},
      {"ContrastiveLoss",
       {{12, 3}},
       [](const Inputs& v) {
         return contrastive_loss(v[0], v[0].backend().upload({6}, std::vector<float>{1, 0, 1, 0.3F, 1, 0.9F}),
                                 2.5F);
       }},
      {"PixelLoss",
       {{2, 3, 3, 2}},
       [](const Inputs& v) { return pixel_loss(v[0], zeros_and_ones(v[0].backend(), {2, 3, 3})); }},
      {"InputUsedTwice", {{4, 6}}, [](const Inputs& v) {
         return weighted_sum(1, softmax(v[0]), 2, l2_normalize(v[0]));
       }}};
}

using Arrays = std::vector<std::vector<float>>;

inline Arrays random_inputs(const OpCase& c) {
  Arrays inputs;
  for (const engine::Shape& shape : c.inputs)
    inputs.push_back(normal_values(engine::element_count(shape), Random(inputs.size())));
  return inputs;
}

/// The gradient with which `run_case` starts the backward pass.
inline std::vector<float> output_gradient(std::size_t size) { return normal_values(size, Random(99)); }

/// The output, and then the gradient of each input.
inline Arrays run_case(engine::Backend& backend, const OpCase& c, const Arrays& values) {
  Inputs inputs;
  for (std::size_t i = 0; i < values.size(); ++i)
    inputs.push_back(engine::Variable::parameter(backend, backend.upload(c.inputs[i], values[i])));
  const engine::Variable y = c.op(inputs);
  Arrays results{y.download()};
  y.backward(backend.upload(y.shape(), output_gradient(y.value().size())));
  for (const engine::Variable& input : inputs) results.push_back(backend.download(input.gradient()));
  return results;
}

/// Whether a NaN in the first pixel of the first item reaches that pixel's outputs, through a layer with ReLU.
inline bool passes_nan(engine::Backend& backend, const OpCase& layer) {
  Arrays inputs = random_inputs(layer);
  inputs[0][0] = NAN;
  const std::vector<float> y = run_case(backend, layer, inputs)[0];
  return std::all_of(y.begin(), y.begin() + layer.inputs[2][0], [](float value) { return std::isnan(value); });
}

/// A back end has other kernels for thin and wide layers, and for few and many items.
inline std::vector<OpCase> layers_with_relu() {
  using enum engine::Activation;
  std::vector<OpCase> cases;
  for (const int items : {1, 9}) {
    const std::string many = items > 1 ? "Many" : "One";
    cases.insert(cases.end(), {conv_case("FromThin" + many, {items, 4, 4, 3}, 16, relu),
                               conv_case("ToThin" + many, {items, 4, 4, 16}, 2, relu),
                               conv_case("Wide" + many, {items, 4, 4, 64}, 64, relu),
                               dense_case("Dense" + many, items, 64, 32, relu)});
  }
  return cases;
}

}  // namespace neckline::testing
