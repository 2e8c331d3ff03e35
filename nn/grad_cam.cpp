#include "nn/grad_cam.h"

#include <algorithm>

namespace neckline::nn {

std::vector<float> grad_cam(const SiameseUNet& network, const Frame& frame, const Embedding& direction) {
  engine::Backend& backend = network.backend();
  const int side = network.architecture().side;
  const Variable image = Variable::constant(backend, backend.upload({1, side, side, kInputChannels}, frame));
  const Variable map = Variable::parameter(backend, network.encode(image).skips.back().value());
  const Variable embedding = network.embed(max_pool(map));
  embedding.backward(backend.upload(embedding.shape(), direction));

  const std::vector<float> values = map.download(), gradients = backend.download(map.gradient());
  const std::size_t channels = map.shape().back();
  std::vector<float> heat(values.size() / channels);
  // Each place has its own gradient. A dense layer weighs places differently, so Grad-CAM's usual mean over the map
  // would mark resting sheet and the image's edge.
  for (std::size_t i = 0; i < values.size(); ++i) heat[i / channels] += gradients[i] * values[i];
  const float most = std::ranges::max(heat);
  for (float& value : heat) value = value > 0 ? value / most : 0;
  return heat;
}

}  // namespace neckline::nn
