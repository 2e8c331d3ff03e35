#include "forming/methods/network/rate_frames.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kPitchPerThickness = 0.36;
/// Where the spans begin and end, in major strain of the core before the moment.
constexpr std::array kSpanEnds{0.1, 0.05, 0.02, 0.0};
/// Along the neck, where the core is about as long as a Gaussian of this width.
constexpr double kSmoothingMm = 1;
/// Rates are compressed above this share of the core's, since the onset is decided far below it.
constexpr float kKnee = 0.1F;
/// Outliers are cut off here, in units of the core's rate.
constexpr float kLowest = -1, kHighest = 3;

double pitch_along_mm(const FrameRecipe& recipe, double thickness_mm) {
  return recipe.along_mm > 0 ? recipe.along_mm : kPitchPerThickness * thickness_mm;
}

Window window_on(const NeckCore& core, double pitch_mm, double thickness_mm, const FrameRecipe& recipe) {
  const Window::Steps steps{kPitchPerThickness * thickness_mm / pitch_mm,
                            pitch_along_mm(recipe, thickness_mm) / pitch_mm};
  return {recipe.side, core.beside(recipe.shift_px * steps.y, -recipe.shift_px * steps.x), steps,
          core.angle_rad - std::numbers::pi / 2};
}

float compressed(float rate) { return std::asinh(rate / kKnee) / std::asinh(1 / kKnee); }
float expanded(float value) { return kKnee * std::sinh(value * std::asinh(1 / kKnee)); }

}  // namespace

RateFrames::RateFrames(const Fields& fields, const Neck& neck, double thickness_mm, const FrameRecipe& recipe)
    : fields_(fields),
      neck_(neck),
      smoothing_px_(kSmoothingMm / pitch_along_mm(recipe, thickness_mm)),
      clock_(stats::isotonic(neck.core_path.major)),
      window_(window_on(neck.core, fields.grid().pitch(), thickness_mm, recipe)) {}

Image RateFrames::rate(double from, double to) const {
  // A span that begins before the recording is cut there, but kept as long as the shortest one.
  from = std::max(from, clock_.front());
  to = std::max(to, from + kSpanEnds[2]);

  // The slope is a weighted sum of the fields at evenly spaced moments, each of which lies between two stages.
  constexpr int kMoments = 8;
  constexpr double kSumOfSquares = kMoments * (kMoments * kMoments - 1) / 12.0;
  const double step = (to - from) / (kMoments - 1);
  std::map<int, double> weights;
  for (int moment = 0; moment < kMoments; ++moment) {
    const double stage = stats::index_reaching(clock_, from + moment * step);
    const double weight = (moment - (kMoments - 1) / 2.0) / (kSumOfSquares * step);
    const int below = std::min(static_cast<int>(stage), fields_.last() - 1);
    weights[below] += weight * (below + 1 - stage);
    weights[below + 1] += weight * (stage - below);
  }
  Image slope(neck_.final_increment.width, neck_.final_increment.height, 0);
  for (const auto& [stage, weight] : weights) {
    const Fields::Field field = fields_.filled(stage);
    add_scaled(slope, field->major, weight);
    add_scaled(slope, field->minor, weight);
  }
  return at_reference_resolution(slope, fields_.grid().pitch());
}

nn::Frame RateFrames::frame(double now) const {
  Channels channels;
  for (std::size_t i = 0; i < channels.size(); ++i) channels[i] = rate(now - kSpanEnds[i], now - kSpanEnds[i + 1]);
  std::vector<double> core_rates;
  for (const Image& channel : channels) core_rates.push_back(mean_over(channel, neck_.core.nodes));
  // Thinning is at least a quarter of major strain in any sheet; less is noise, which must not be blown up.
  const auto unit = static_cast<float>(std::fmax(stats::mean(core_rates), 0.2));
  for (Image& channel : channels) {
    channel = blur(window_.crop(channel), 0, smoothing_px_);
    for (float& value : channel.values)
      value = std::isnan(value) ? value : compressed(std::clamp(value / unit, kLowest, kHighest));
  }
  return frame_of(std::move(channels));
}

Image newest_rate(const nn::Frame& frame) {
  Image rate = channel_of(frame, 2);
  for (float& value : rate.values) value = expanded(value);
  return rate;
}

double flank_ratio_in(const nn::Frame& frame) {
  constexpr auto kFlank = static_cast<int>((OnsetRule().near + OnsetRule().far) / 2 / kPitchPerThickness);
  const Image rate = newest_rate(frame);
  return (rate[centre_pixel(rate) - kFlank] + rate[centre_pixel(rate) + kFlank]) / 2;
}

nn::Frame with_flanks_scaled(const nn::Frame& frame, double factor) {
  // In thicknesses from the core: the factor fades in from here, and is gone there.
  constexpr double kInner = 0.6, kOuter = 5.5;
  const OnsetRule rule;
  Channels channels{channel_of(frame, 0), channel_of(frame, 1), channel_of(frame, 2)};
  for (Image& channel : channels) {
    for (int pixel = 0; pixel < channel.size(); ++pixel) {
      const double across = kPitchPerThickness * std::abs(channel.spot(pixel).x - (channel.width - 1) / 2.0);
      const double share =
          std::min((across - kInner) / (rule.near - kInner), (kOuter - across) / (kOuter - rule.far));
      channel[pixel] =
          compressed(expanded(channel[pixel]) * static_cast<float>(std::pow(factor, std::clamp(share, 0.0, 1.0))));
    }
  }
  return frame_of(std::move(channels));
}

std::vector<std::uint8_t> rate_mask(const nn::Frame& frame) {
  constexpr float kLevel = 0.55F;
  const Image rate = newest_rate(frame);
  Region middle{centre_pixel(rate)};
  rate.for_neighbours(centre_pixel(rate), [&](int pixel) { middle.push_back(pixel); });
  return mask_of(frame, part_overlapping(parts_above(blur(rate, 0.7), kLevel), middle));
}

}  // namespace neckline::forming
