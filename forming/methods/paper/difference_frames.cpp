#include "forming/methods/paper/difference_frames.h"

#include <algorithm>

#include "forming/field/region.h"
#include "forming/methods/neck_verdict.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kThinningChannel = 2;
constexpr std::size_t kLeastPartPixels = 6;

Image robustly_scaled(Image image) {
  const float low = stats::percentile(image.values, 0.25);
  const float range = stats::percentile(image.values, 99.75) - low;
  for (float& value : image.values) value = range > 0 ? (value - low) / range : value - low;
  return image;
}

}  // namespace

DifferenceFrames::DifferenceFrames(const Specimen& specimen, PaperVariant variant)
    : specimen_(specimen),
      variant_(variant),
      span_(specimen.final_span(kTravelMm)),
      // Centred on a node, a window of the grid's own pitch copies values instead of blending them.
      window_(kDifferenceRecipe.side, {std::round(specimen.core.centre.x), std::round(specimen.core.centre.y)},
              {kPitchMm / specimen.pitch_mm(), kPitchMm / specimen.pitch_mm()}, 0),
      camera_(specimen, span_.first, window_) {}

std::vector<double> DifferenceFrames::travel_mm() const {
  return {camera_.travel_mm().begin() + first(), camera_.travel_mm().end()};
}

nn::Frame DifferenceFrames::frame(int stage) const {
  // The noise is part of the method, so no seed of the user's changes it. Nor do stages before the window.
  return frame(stage, window_, Random(specimen_.last() - stage));
}

nn::Frame DifferenceFrames::random_crop(int stage, Random& random) const {
  constexpr double kMostShiftMm = 5, kMostZoom = 1.5, kMostAngle = 0.26;
  // Blending nodes blurs the neck and the noise. So shifts are by whole nodes, and half of the crops are spared
  // each zoom, and the turn.
  const auto shifted = [&](double place) {
    return std::round(place + random.uniform(-kMostShiftMm, kMostShiftMm) / specimen_.pitch_mm());
  };
  const auto step = [&] {
    return kPitchMm / specimen_.pitch_mm() * (random.chance(0.5) ? 1 : std::pow(kMostZoom, random.uniform(-1, 1)));
  };
  const Window window{kDifferenceRecipe.side,
                      {shifted(specimen_.core.centre.x), shifted(specimen_.core.centre.y)},
                      {step(), step()},
                      random.chance(0.5) ? 0 : random.uniform(-kMostAngle, kMostAngle)};
  return frame(stage, window, random.fork(0));
}

DifferenceFrames::WeakLabels DifferenceFrames::weak_labels() const {
  // The paper's Table 2 has 15 to 20 homogeneous frames, and 3 to 5 with a neck.
  constexpr int kHomogeneousFrames = 20, kNeckedFrames = 3;
  const int homogeneous = std::min(kHomogeneousFrames, count() / 4);
  return {homogeneous, homogeneous >= kNeckedFrames && !refuse_without_neck(specimen_) ? kNeckedFrames : 0};
}

nn::Frame DifferenceFrames::frame(int stage, const Window& window, Random noise) const {
  const bool published = variant_ == PaperVariant::published;
  const StandardCamera::Span span = published ? StandardCamera::Span{stage - 1, stage} : camera_.span_around(stage);
  const FieldSequence::Field before = specimen_.fields.filled(span.from);
  const FieldSequence::Field after = specimen_.fields.filled(span.to);
  Image major = window.crop(after->major - before->major);
  Image minor = window.crop(after->minor - before->minor);
  if (!published) camera_.add_noise(span, noise, major, minor);
  Image thinning = major;
  add_scaled(thinning, minor, 1);
  return frame_of({robustly_scaled(major), robustly_scaled(minor), robustly_scaled(thinning)});
}

std::vector<std::uint8_t> automatic_mask(const nn::Frame& frame) {
  Image mask = channel_of(frame, kThinningChannel);
  const float level = stats::percentile(mask.values, 99);
  for (float& value : mask.values) value = value > level ? 1 : 0;
  Region pixels;
  for (const Region& part : parts_above(close_mask(mask), 1)) {
    if (pixels.empty() || part.size() >= kLeastPartPixels) pixels.insert(pixels.end(), part.begin(), part.end());
  }
  return mask_of(frame, pixels);
}

}  // namespace neckline::forming
