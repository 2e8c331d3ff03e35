#pragma once

// The Siamese U-Net of Jaremenko et al., section 3.2: the first three blocks of VGG16, two dense layers and an L2
// norm give an embedding; the mirrored decoder, with the encoder's maps added to its own, gives a class per pixel.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/ops.h"

namespace neckline::nn {

using engine::Variable;

inline constexpr int kInputChannels = 3;

struct Architecture {
  /// Channels of the first block, to which every layer is in proportion. The paper's is 64.
  int width = 64;
  /// Of the square input; a multiple of 8.
  int side = 72;

  [[nodiscard]] int embedding_size() const { return 4 * width; }
  bool operator==(const Architecture&) const = default;
};

struct Parameter {
  std::string name;
  engine::Shape shape;
  /// Of the maps that its layer works on; 1 for a dense layer.
  int side = 1;
};

/// Weights in host memory, in the order of `parameters_of`.
using Weights = std::vector<std::vector<float>>;

/// Each layer's weight and then its bias, from input to output.
std::vector<Parameter> parameters_of(const Architecture& architecture);

/// He's initialisation.
Weights initial_weights(const Architecture& architecture, Random random);

class SiameseUNet {
 public:
  /// Only a trainable network records what its gradients need.
  SiameseUNet(engine::Backend& backend, const Architecture& architecture, const Weights& weights, bool trainable);

  struct Encoding {
    /// [n, embedding_size], of length 1.
    Variable embedding;
    /// Each block's last map before pooling.
    std::array<Variable, 3> skips;

    [[nodiscard]] Encoding first(int count) const;
  };

  /// `images` is [n, side, side, 3]. Dropout is applied only if given a stream.
  [[nodiscard]] Encoding encode(const Variable& images, std::optional<Random> dropout = {}) const;
  /// The rest of the encoder, from its last map after pooling.
  [[nodiscard]] Variable embed(const Variable& pooled, std::optional<Random> dropout = {}) const;
  /// Logits [n, side, side, 2], of background and neck.
  [[nodiscard]] Variable decode(const Encoding& encoding) const;

  [[nodiscard]] const Architecture& architecture() const { return architecture_; }
  [[nodiscard]] engine::Backend& backend() const { return parameters_.front().backend(); }
  [[nodiscard]] const std::vector<Variable>& parameters() const { return parameters_; }
  [[nodiscard]] Weights weights() const;

 private:
  Architecture architecture_;
  std::vector<Variable> parameters_;
};

}  // namespace neckline::nn
