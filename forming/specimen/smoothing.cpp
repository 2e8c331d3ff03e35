#include "forming/specimen/smoothing.h"

#include <algorithm>

#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kStagesPerSample = 9;

/// The median sizes of an image's first and second differences over `lag` nodes, along both axes.
std::array<float, 2> roughness_of(const Image& image, int lag) {
  constexpr int kMostSamples = 1500;
  std::array<std::vector<float>, 2> sizes;
  for (int node = 0; node < image.size(); node += 1 + image.size() / kMostSamples) {
    const int x = node % image.width, y = node / image.width;
    for (const auto [dx, dy] : {std::array{lag, 0}, {0, lag}}) {
      const float ahead = image.at(x + dx, y + dy) - image[node], behind = image[node] - image.at(x - dx, y - dy);
      sizes[0].push_back(std::abs(ahead));
      sizes[1].push_back(std::abs(ahead - behind));
    }
  }
  return {stats::median(std::move(sizes[0])), stats::median(std::move(sizes[1]))};
}

}  // namespace

int SmoothingEstimate::lag() const { return std::max(static_cast<int>(std::lround(1 / pitch_mm_)), 1); }

bool SmoothingEstimate::add(Fields::Field field) {
  constexpr std::size_t kMostSamples = 32;
  if (ratios_.size() == kMostSamples) return false;
  latest_.push_back(std::move(field));
  if (latest_.size() > kStagesPerSample) latest_.pop_front();
  if (++stages_ < std::max(kStagesPerSample, next_sample_)) return true;
  // Samples get rarer as the test goes on, so that they cover both short and long recordings.
  next_sample_ = stages_ + 1 + stages_ / kStagesPerSample;
  // The fourth difference in time leaves little but the noise.
  const auto noise_over = [&](int stride) {
    constexpr std::array kWeights{1, -4, 6, -4, 1};
    Image sum(latest_.front()->major.width, latest_.front()->major.height, 0);
    for (int i = 0; i < std::ssize(kWeights); ++i) {
      const StrainField& stage = *latest_.at(kStagesPerSample / 2 + (i - 2) * stride);
      add_scaled(sum, stage.major, kWeights[i]);
      for (const int node : stage.disturbed) sum[node] = NAN;
    }
    return roughness_of(sum, lag());
  };
  // Noise stays the same over twice the time, but real strain grows far larger. Only noise gives a sample.
  if (const auto [first, second] = noise_over(1); noise_over(2)[1] < 3 * second)
    ratios_.push_back(second * second / (first * first));
  return true;
}

/// If the noise of neighbours has the correlation r at one lag, the ratio of the squared second and first
/// differences is 3 - r - r² - r³. A Gaussian of width s gives r = exp(-lag² / 4 s²).
double SmoothingEstimate::millimetres() const {
  if (ratios_.empty()) return stages_ < kStagesPerSample ? NAN : 0;
  // Any other smooth signal only lowers the ratio, so a high percentile is taken.
  const double ratio = stats::percentile(ratios_, 75);
  double shared = 0.01;
  while (shared < 0.99 && 3 - shared * (1 + shared * (1 + shared)) > ratio) shared += 0.005;
  // Differences and facets widen the noise even without a filter.
  constexpr double kOwnPitches = 0.68;
  const double variance = lag() * lag() / (-4 * std::log(shared)) - kOwnPitches * kOwnPitches;
  return pitch_mm_ * std::sqrt(std::max(variance, 0.0));
}

}  // namespace neckline::forming
