#include "nn/pair_batch.h"

#include <algorithm>

#include "engine/base/error.h"

namespace neckline::nn {

PairSampler::PairSampler(engine::Backend& backend, const std::vector<Example>& examples, int side,
                         Pose (*draw_pose)(Random&))
    : backend_(backend), side_(side), draw_pose_(draw_pose) {
  const std::size_t pixels = static_cast<std::size_t>(side) * side;
  for (const Example& example : examples) {
    if (example.mask.size() != pixels || example.frame.size() != pixels * kInputChannels) {
      throw ShapeError("training: an example does not have the network's size");
    }
    Kept& kept = by_class_[example.necked ? 1 : 0].emplace_back();
    kept.level = example.level();
    kept.frame = backend.borrow({side, side, kInputChannels}, example.frame);
    if (std::ranges::count(example.mask, 1) > 0)
      kept.mask = backend.upload({side, side}, std::vector<float>(example.mask.begin(), example.mask.end()));
  }
  if (by_class_[0].empty() || by_class_[1].empty()) {
    throw InputError(
        "training and validation each need frames with a neck and frames without; add specimens that neck");
  }
}

PairBatch PairSampler::draw(int pairs, Random random) const {
  std::vector<engine::PosedImage> images, masks;
  std::vector<float> unlike;
  const int offset = random.below(4);
  for (int image = 0; image < 2 * pairs; ++image) {
    const int kind = (image % pairs + offset) % 4;
    const bool first = image < pairs;
    const auto& candidates = by_class_[first ? kind % 2 : kind / 2];
    const Kept& chosen = candidates[random.below(candidates.size())];
    const Pose pose = draw_pose_(random);
    images.emplace_back(chosen.frame.data(), pose);
    if (first) {
      unlike.push_back(chosen.level);
      masks.emplace_back(chosen.mask.data(), pose);
    } else {
      unlike[image - pairs] = std::abs(unlike[image - pairs] - chosen.level);
    }
  }
  PairBatch batch = batch_of(images, masks);
  batch.unlike = backend_.upload({pairs}, unlike);
  return batch;
}

PairBatch PairSampler::draw_singles(int count, Random random) const {
  std::vector<engine::PosedImage> images, masks;
  const int offset = random.below(4);
  for (int image = 0; image < count; ++image) {
    const auto& candidates = by_class_[(image + offset) % 4 > 0 ? 1 : 0];
    const Kept& chosen = candidates[random.below(candidates.size())];
    const Pose pose = draw_pose_(random);
    images.emplace_back(chosen.frame.data(), pose);
    masks.emplace_back(chosen.mask.data(), pose);
  }
  return batch_of(images, masks);
}

PairBatch PairSampler::batch_of(const std::vector<engine::PosedImage>& images,
                                const std::vector<engine::PosedImage>& masks) const {
  return {.images = backend_.posed(images, {.side = side_, .channels = kInputChannels}),
          .masks = backend_.posed(masks, {.side = side_, .channels = 1, .mask = true})
                       .reshaped({static_cast<int>(masks.size()), side_, side_})};
}

Variable pair_loss(const SiameseUNet& network, const PairBatch& batch, std::optional<Random> dropout,
                   const LossOptions& options) {
  constexpr float kMargin = 1;
  const SiameseUNet::Encoding encoding =
      network.encode(Variable::constant(network.backend(), batch.images), dropout);
  const Variable logits = network.decode(encoding.first(batch.unlike.dim(0)));
  return weighted_sum(1 - options.pixel_share,
                      contrastive_loss(encoding.embedding, batch.unlike, kMargin, options.tolerance),
                      options.pixel_share, pixel_loss(logits, batch.masks));
}

Variable decoder_loss(const SiameseUNet& network, const PairBatch& batch) {
  SiameseUNet::Encoding encoding = network.encode(Variable::constant(network.backend(), batch.images));
  encoding.embedding = encoding.embedding.detached();
  for (Variable& skip : encoding.skips) skip = skip.detached();
  return pixel_loss(network.decode(encoding), batch.masks);
}

}  // namespace neckline::nn
