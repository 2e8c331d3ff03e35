#include "forming/methods/paper/standard_camera.h"

#include <algorithm>
#include <numbers>

#include "stats/summary.h"

namespace neckline::forming {
namespace {

std::vector<double> travel_or_equivalent(const Specimen& specimen, int first) {
  // The core of a narrow, ductile specimen strains this fast, early in the window. That of other specimens is
  // slower, so they get less noise than with their true travel, and a lower limit.
  constexpr double kGrowthPerMm = 0.09;
  if (!specimen.travel.mm.empty()) return specimen.travel.mm;
  const std::vector<double>& major = specimen.monotone_major;
  std::vector<double> travel = specimen.time_axis();
  const double growth = (major.back() - major[first]) / 4;
  const double time =
      stats::interpolate(travel, stats::index_reaching(major, major[first] + growth)) - travel[first];
  const double speed = time > 0 ? growth / time / kGrowthPerMm : 1;
  for (double& value : travel) value *= speed;
  return travel;
}

/// From how far a stage lies off the line through its two neighbours. The medians leave out the neck, false
/// matches and stages that are far apart.
double difference_noise(const Fields& fields, const std::vector<double>& travel, int first, const Window& window) {
  constexpr int kSamples = 5;
  std::vector<float> samples;
  for (int sample = 0; sample < kSamples && fields.last() - first > 1; ++sample) {
    const int stage = first + 1 + (2 * sample + 1) * (fields.last() - first - 1) / (2 * kSamples);
    const double both_steps = travel[stage + 1] - travel[stage - 1];
    const double share = both_steps > 0 ? (travel[stage] - travel[stage - 1]) / both_steps : 0.5;
    Image bend = fields.thinning_at(stage);
    add_scaled(bend, fields.thinning_at(stage - 1), share - 1);
    add_scaled(bend, fields.thinning_at(stage + 1), -share);
    bend = window.crop(bend);
    const float middle = stats::median(bend.values);
    for (float& value : bend.values) value -= middle;
    const double gain = std::hypot(1, share, 1 - share) / std::numbers::sqrt2;
    samples.push_back(static_cast<float>(stats::robust_deviation(std::move(bend.values)) / gain));
  }
  return std::fmax(stats::median(std::move(samples)), 0);
}

/// The noise of a normal strain in the direction `angle_rad`, at any scale. As in DIC, it is the slope of errors in
/// position, which overlapping facets share.
Image strain_noise(int side, double angle_rad, Random& random) {
  constexpr double kOverlapPixels = 0.5;
  Image error(side + 2, side + 2), noise(side, side);
  // Uniform noise is far cheaper to draw than normal, and the blur makes it much the same.
  for (float& value : error.values) value = static_cast<float>(random.uniform(-1, 1));
  error = blur(error, kOverlapPixels);
  const auto cosine = static_cast<float>(std::cos(angle_rad)), sine = static_cast<float>(std::sin(angle_rad));
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const int pixel = (row + 1) * error.width + column + 1;
      noise[row * side + column] = cosine * (error[pixel + 1] - error[pixel - 1]) +
                                   sine * (error[pixel + error.width] - error[pixel - error.width]);
    }
  }
  return noise;
}

}  // namespace

StandardCamera::StandardCamera(const Specimen& specimen, int first, const Window& window)
    : first_(first),
      travel_mm_(travel_or_equivalent(specimen, first)),
      noise_(difference_noise(specimen.fields, travel_mm_, first, window)),
      neck_angle_rad_(specimen.core.angle_rad) {}

StandardCamera::Span StandardCamera::span_around(int stage) const {
  // So that rounding in the travel does not add a stage.
  constexpr double kSlackMm = 1e-3;
  const double reach = std::max(noise_ / kNoisePerMm, kLeastSpanMm) / 2 - kSlackMm, now = travel_mm_[stage];
  const auto from = static_cast<int>(stats::index_reaching(travel_mm_, now - reach));
  const auto to = static_cast<int>(std::ceil(stats::index_reaching(travel_mm_, now + reach)));
  // Before the window, the stages may be far apart.
  return {stage > first_ ? std::max(from, first_) : from, std::max(to, stage)};
}

void StandardCamera::add_noise(Span span, Random random, Image& major, Image& minor) const {
  const double wanted = kNoisePerMm * (travel_mm_[span.to] - travel_mm_[span.from]);
  if (wanted <= noise_) return;
  const Image across = strain_noise(major.width, neck_angle_rad_ + std::numbers::pi / 2, random);
  const Image along = strain_noise(major.width, neck_angle_rad_, random);
  double variance = 0;
  for (int pixel = 0; pixel < across.size(); ++pixel) variance += std::pow(across[pixel] + along[pixel], 2);
  const double scale = std::sqrt((wanted * wanted - noise_ * noise_) * across.size() / variance);
  add_scaled(major, across, scale);
  add_scaled(minor, along, scale);
}

}  // namespace neckline::forming
