#pragma once

#include <span>

#include "nn/example.h"
#include "nn/siamese_unet.h"

namespace neckline::nn {

using Embedding = std::vector<float>;

struct Prediction {
  Embedding embedding;
  /// [side, side]: the probability of the neck class.
  std::vector<float> probability;
};

/// Both work in batches, so memory does not grow with the number of frames, and throw rather than return NaN.
std::vector<Embedding> embed(const SiameseUNet& network, std::span<const Frame> frames);
std::vector<Prediction> predict(const SiameseUNet& network, std::span<const Frame> frames);

/// How many frames these two take through the layers together. Few frames keep their maps in the cache.
int frames_per_pass(const SiameseUNet& network);

}  // namespace neckline::nn
