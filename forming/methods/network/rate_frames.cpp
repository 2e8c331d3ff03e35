#include "forming/methods/network/rate_frames.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "forming/field/region.h"
#include "forming/neck/flanks.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kPitchAcrossMm = kReferencePitchMm, kPitchAlongMm = 1.3;
/// Where the spans begin and end, in major strain of the core before the moment.
constexpr std::array kSpanEnds{0.1, 0.05, 0.02, 0.0};
/// Smoothing along the neck. The core is about as long as a Gaussian of this width.
constexpr double kSmoothingMm = 1;
/// Outliers are cut off here, in units of the core's rate.
constexpr float kLowest = -1, kHighest = 3;

Window window_on(const NeckCore& core, double pitch_mm, double distance_scale) {
  const Window::Steps steps{distance_scale * kPitchAcrossMm / pitch_mm, kPitchAlongMm / pitch_mm};
  // A shift by half a pixel keeps the core in the same place when the frame is mirrored.
  return {kRateRecipe.side, core.beside(steps.y / 2, -steps.x / 2), steps, core.angle_rad - std::numbers::pi / 2};
}

/// A pixel is zero at the rate that decides the onset.
float pixel_of(float rate) { return 2 * (rate - static_cast<float>(OnsetRule().ratio)); }
float rate_of(float pixel) { return pixel / 2 + static_cast<float>(OnsetRule().ratio); }

}  // namespace

RateFrames::RateFrames(const Fields& fields, const Neck& neck, double distance_scale, double span_scale)
    : fields_(fields),
      neck_(neck),
      span_scale_(span_scale),
      monotone_major_(stats::isotonic(neck.core_path.major)),
      window_(window_on(neck.core, fields.grid().pitch(), distance_scale)) {}

Image RateFrames::rate(double from, double to) const {
  // A span that begins before the recording is cut there, but kept as long as the shortest one.
  from = std::max(from, monotone_major_.front());
  to = std::max(to, from + kSpanEnds[2]);

  // The slope is a weighted sum of the fields at evenly spaced moments, each of which lies between two stages.
  const int moments = moments_within(monotone_major_, from, to, 8);
  const double sum_of_squares = moments * (moments * moments - 1) / 12.0, step = (to - from) / (moments - 1);
  std::map<int, double> weights;
  for (int moment = 0; moment < moments; ++moment) {
    const double stage = stats::index_reaching(monotone_major_, from + moment * step);
    const double weight = (moment - (moments - 1) / 2.0) / (sum_of_squares * step);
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
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const Image whole = rate(now - span_scale_ * kSpanEnds[i], now - span_scale_ * kSpanEnds[i + 1]);
    // Any sheet thins by at least a quarter of its major strain. Less is noise, which must not be amplified.
    const auto unit = static_cast<float>(std::fmax(mean_over(whole, neck_.core.nodes), 0.2));
    channels[i] = blur(window_.crop(whole), 0, kSmoothingMm / kPitchAlongMm);
    for (float& value : channels[i].values)
      value = std::isnan(value) ? value : pixel_of(std::clamp(value / unit, kLowest, kHighest));
  }
  return frame_of(std::move(channels));
}

double RateFrames::noise_in(const nn::Frame& frame) const {
  const Image rate = newest_rate(frame), detail = rate - blur(rate, 0, 2);
  const Image measured = window_.crop(neck_.final_increment);
  std::vector<float> sizes(rate.size());
  for (int pixel = 0; pixel < rate.size(); ++pixel)
    sizes[pixel] = std::isnan(measured[pixel]) ? NAN : detail[pixel];
  return stats::robust_deviation(std::move(sizes));
}

double RateFrames::noise_after(double onset) const {
  // The newest span of that frame begins at the onset.
  return noise_in(frame(std::fmin(onset + kSpanEnds[2], monotone_major_.back())));
}

double span_scale_for(double noise) {
  constexpr double kUsualNoise = 0.06, kMostScale = 2.5;
  return noise > kUsualNoise ? std::min(noise / kUsualNoise, kMostScale) : 1;
}

Image newest_rate(const nn::Frame& frame) {
  Image rate = channel_of(frame, 2);
  for (float& value : rate.values) value = rate_of(value);
  return rate;
}

nn::Frame with_flanks_scaled(const nn::Frame& frame, double factor) {
  // Distances from the core: the factor begins to act at the first, and has faded out at the second.
  constexpr double kInnerMm = 0.6, kOuterMm = 7;
  const OnsetRule rule;
  Channels channels{channel_of(frame, 0), channel_of(frame, 1), channel_of(frame, 2)};
  for (Image& channel : channels) {
    for (int pixel = 0; pixel < channel.size(); ++pixel) {
      const double across = kPitchAcrossMm * std::abs(channel.spot(pixel).x - (channel.width - 1) / 2.0);
      const double share =
          std::min((across - kInnerMm) / (rule.near_mm - kInnerMm), (kOuterMm - across) / (kOuterMm - rule.far_mm));
      channel[pixel] =
          pixel_of(rate_of(channel[pixel]) * static_cast<float>(std::pow(factor, std::clamp(share, 0.0, 1.0))));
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
