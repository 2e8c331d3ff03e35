#include "nn/example.h"

#include <cstring>

#include <numbers>

#include "nn/siamese_unet.h"

namespace neckline::nn {

Pose random_pose(Random& random) {
  constexpr int kMostShift = 5;
  constexpr double kMostAngle = 15 * std::numbers::pi / 180;
  return {.mirror_x = random.chance(0.5),
          .mirror_y = random.chance(0.5),
          .transpose = random.chance(0.5),
          .angle_rad = random.chance(0.5) ? random.uniform(-kMostAngle, kMostAngle) : 0,
          .shift_x = random.below(2 * kMostShift + 1) - kMostShift,
          .shift_y = random.below(2 * kMostShift + 1) - kMostShift};
}

Pose mirrored_pose(Random& random) {
  return {.mirror_x = random.chance(0.5), .mirror_y = random.chance(0.5), .transpose = random.chance(0.5)};
}

Pose aligned_pose(Random& random) { return {.mirror_x = random.chance(0.5), .mirror_y = random.chance(0.5)}; }

Frame mirrored(const Frame& frame, int side, const Pose& pose) {
  const int along = pose.mirror_x ? -1 : 1, down = pose.mirror_y ? -side : side;
  const int corner = (pose.mirror_x ? side - 1 : 0) + (pose.mirror_y ? side * (side - 1) : 0);
  const int per_column = pose.transpose ? down : along, per_row = pose.transpose ? along : down;
  Frame result(frame.size());
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      std::memcpy(&result[(row * side + column) * kInputChannels],
                  &frame[(corner + row * per_row + column * per_column) * kInputChannels],
                  kInputChannels * sizeof(float));
  }
  return result;
}

}  // namespace neckline::nn
