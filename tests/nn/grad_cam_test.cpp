#include "nn/grad_cam.h"

#include <gtest/gtest.h>

#include "engine/cpu/reference_backend.h"
#include "tests/nn/toy.h"

namespace neckline::testing {
namespace {

/// An encoder whose embedding is the sum of the image's first channel beside that of its second, after pooling.
/// A trained toy would not do: each cell of its map sees the whole image, so the evidence may lie anywhere.
nn::Weights two_channel_sums() {
  nn::Weights weights;
  for (const auto& [name, shape, side] : nn::parameters_of(kSmall)) {
    std::vector<float>& values = weights.emplace_back(engine::element_count(shape));
    for (const int channel : {0, 1}) {
      if (shape.size() == 4) values[(4 * shape[2] + channel) * shape[3] + channel] = 1;  // the kernel's centre
      if (name == "encoder.bottleneck.weight") values[channel * shape[1] + channel] = 1;
      if (name != "encoder.hidden.weight") continue;
      for (int input = channel; input < shape[1]; input += 4 * kSmall.width) values[channel * shape[1] + input] = 1;
    }
  }
  return weights;
}

TEST(GradCam, ShowsOnlyTheEvidenceForTheDirection) {
  engine::ReferenceBackend backend;
  const nn::SiameseUNet network(backend, kSmall, two_channel_sums(), false);
  nn::Frame frame(std::size_t{kSmall.side} * kSmall.side * nn::kInputChannels);
  const auto paint = [&](int row, int column, int channel, float value) {
    frame[(row * kSmall.side + column) * nn::kInputChannels + channel] = value;
  };
  paint(1, 9, 0, 0.8F);
  paint(13, 2, 0, 0.4F);
  paint(9, 13, 1, 0.6F);
  const auto heat_along = [&](int axis) {
    nn::Embedding direction(kSmall.embedding_size());
    direction[axis] = 1;
    return nn::grad_cam(network, frame, direction);
  };
  EXPECT_LT(relative_error(heat_along(0), {0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5F, 0, 0, 0}), 1e-6);
  EXPECT_LT(relative_error(heat_along(1), {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0}), 1e-6);
  EXPECT_EQ(heat_along(2), std::vector<float>(16));
}

TEST(GradCam, MarksNoPlaceThatTheDenseLayerIgnores) {
  nn::Weights weights = two_channel_sums();
  const auto parameters = nn::parameters_of(kSmall);
  const auto hidden =
      std::ranges::find_if(parameters, [](const auto& one) { return one.name == "encoder.hidden.weight"; });
  // The first row of the pooled map.
  std::fill_n(weights[hidden - parameters.begin()].begin(), kSmall.side / 8 * 4 * kSmall.width, 0.0F);
  engine::ReferenceBackend backend;
  nn::Frame frame(std::size_t{kSmall.side} * kSmall.side * nn::kInputChannels);
  frame[(1 * kSmall.side + 9) * nn::kInputChannels] = 0.8F;
  frame[(13 * kSmall.side + 2) * nn::kInputChannels] = 0.4F;
  frame[(9 * kSmall.side + 13) * nn::kInputChannels + 1] = 0.6F;
  nn::Embedding direction(kSmall.embedding_size());
  direction[0] = 1;
  EXPECT_LT(relative_error(nn::grad_cam({backend, kSmall, weights, false}, frame, direction),
                           {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}),
            1e-6);
}

}  // namespace
}  // namespace neckline::testing
