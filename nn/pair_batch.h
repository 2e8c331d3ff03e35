#pragma once

#include "nn/example.h"
#include "nn/siamese_unet.h"

namespace neckline::nn {

/// n pairs on a back end.
struct PairBatch {
  /// [2n, side, side, 3]: all first images, then all second ones.
  engine::Tensor images;
  /// [n]: the difference of their levels; so 1 where the two are of different classes.
  engine::Tensor unlike;
  /// [n, side, side], of the first images.
  engine::Tensor masks;
};

/// Draws augmented pairs so that both classes, and like and unlike pairs, come equally often.
class PairSampler {
 public:
  /// `examples` must outlive the sampler and hold both classes. They move to the device once, here.
  PairSampler(engine::Backend& backend, const std::vector<Example>& examples, int side,
              Pose (*draw_pose)(Random&) = random_pose);

  [[nodiscard]] PairBatch draw(int pairs, Random random) const;
  /// Single images with their masks, and no `unlike`. Three of four show a neck, whose outline is harder to learn.
  [[nodiscard]] PairBatch draw_singles(int count, Random random) const;

 private:
  /// A mask without a neck is empty.
  struct Kept {
    engine::Tensor frame, mask;
    float level;
  };

  [[nodiscard]] PairBatch batch_of(const std::vector<engine::PosedImage>& images,
                                   const std::vector<engine::PosedImage>& masks) const;

  engine::Backend& backend_;
  std::array<std::vector<Kept>, 2> by_class_;
  int side_;
  Pose (*draw_pose_)(Random&);
};

/// The defaults are the paper's.
struct LossOptions {
  float pixel_share = 0.5F;
  /// Of the contrastive loss.
  float tolerance = HUGE_VALF;
};

/// Equation 5 of the paper: half the contrastive loss of the pairs, and half the cross entropy of the first images'
/// pixels. Both images pass through the encoder as one batch, which is what shares its weights.
Variable pair_loss(const SiameseUNet& network, const PairBatch& batch, std::optional<Random> dropout,
                   const LossOptions& options = {});

/// Equation 4 alone, on single images. Only the decoder gets a gradient, so no embedding can move.
Variable decoder_loss(const SiameseUNet& network, const PairBatch& batch);

}  // namespace neckline::nn
