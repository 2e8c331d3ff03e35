#include "nn/example.h"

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

Frame moved(const Frame& frame, int side, const Pose& pose) {
  Frame result(frame.size());
  engine::PosedImage(frame.data(), pose).render({.side = side, .channels = kInputChannels}, result.data());
  return result;
}

}  // namespace neckline::nn
