#pragma once

// Which layer of a sheet decides. Bending alone makes no neck, so it is the mid-surface, or else the mean of the
// two outer tensors. Layers whose place is unknown count with the worst.

#include "forming/part/part.h"

namespace neckline::forming {

/// One row, against a curve.
struct LayerReading {
  /// Of the deciding strain with the least margin. Without one, they are those of a single surface, or NaN.
  float major = NAN, minor = NAN, margin = NAN;
  /// The most among the deciding strains.
  float thinning = NAN;
  /// Over all layers.
  float least_minor = 0, most_minor = 0, largest = 0;
  bool is_over = false;
  Flags flags;
};

LayerReading read_layers(std::span<const io::Layer> layers, const Curve& curve);

}  // namespace neckline::forming
