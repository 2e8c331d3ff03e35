#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/base/random.h"
#include "engine/pose.h"

namespace neckline::nn {

/// [side, side, 3]
using Frame = std::vector<float>;

struct Example {
  Frame frame;
  /// [side, side]: 1 in the neck.
  std::vector<std::uint8_t> mask;
  bool necked = false;
  /// How far it has come from one class to the other, from 0 to 1, if that is known.
  std::optional<float> graded;

  [[nodiscard]] float level() const { return graded.value_or(necked ? 1 : 0); }
};

using engine::Pose;

/// The paper's augmentation: mirrored, shifted by up to 5 pixels, and turned by up to 15 degrees. It also
/// transposes, since a neck may run along either axis. Turning blurs the noise, so half of the images are spared
/// it.
Pose random_pose(Random& random);

/// Only the moves that keep every pixel: mirrored and transposed.
Pose mirrored_pose(Random& random);

/// For frames that are centred on the neck and turned along it: only mirrored.
Pose aligned_pose(Random& random);

/// For a pose that neither turns nor shifts, and so has nothing to interpolate.
Frame mirrored(const Frame& frame, int side, const Pose& pose);

}  // namespace neckline::nn
