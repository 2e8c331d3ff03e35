#include "forming/methods/classical/hog_svm.h"

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "stats/one_class_svm.h"
#include "stats/summary.h"
#include "stats/texture.h"

namespace neckline::forming {
namespace {

constexpr double kHogReachMm = 6.6;
constexpr int kHogDegrees = 10;
/// With a fast camera, one increment spans several stages, so that it stays above the noise.
constexpr int kMostIncrements = 60, kLeastIncrements = 10;
/// Noise alone puts new increments this far outside the SVM's class.
constexpr double kScoreOfNoise = -0.1;

/// The histograms of major strain, minor strain and thinning, scaled together to unit length. The rate grows
/// throughout a test, so only the pattern shows a neck.
stats::Row increment_histograms(const Specimen& specimen, int from, int to) {
  const Fields::Field before = specimen.fields.filled(from), after = specimen.fields.filled(to);
  const int reach = static_cast<int>(std::lround(kHogReachMm / specimen.pitch_mm())), side = 2 * reach + 1;
  const int left = static_cast<int>(std::lround(specimen.core.centre.x)) - reach,
            top = static_cast<int>(std::lround(specimen.core.centre.y)) - reach;
  std::array<stats::Picture, 3> channels;
  channels.fill({side, side});
  for (int y = top; y < top + side; ++y) {
    for (int x = left; x < left + side; ++x) {
      const float major = after->major.at(x, y) - before->major.at(x, y);
      const float minor = after->minor.at(x, y) - before->minor.at(x, y);
      channels[0].values.push_back(major);
      channels[1].values.push_back(minor);
      channels[2].values.push_back(major + minor);
    }
  }
  std::vector<float> histograms;
  for (const stats::Picture& channel : channels)
    stats::Gradients(channel).votes(kHogDegrees, false).count({1, 1, side - 2, side - 2}, histograms);
  stats::Row row(histograms.begin(), histograms.end());
  const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  for (double& value : row) value = length > 0 ? value / length : 0;
  return row;
}

}  // namespace

Onset hog_svm(const Specimen& specimen, double window_mm) {
  const Timeline::Span span = specimen.final_span(window_mm);
  const int stages = specimen.last() - span.first, step = (stages - 1) / kMostIncrements + 1;
  const int count = stages / step;
  if (count < kLeastIncrements)
    return Onset::invalid(text("its window holds {} increments; the SVM needs {}", count, kLeastIncrements));

  Onset onset{.window = span.basis, .area = specimen.core.nodes};
  const int first = specimen.last() - count * step;
  const stats::Table histograms = specimen.fields.in_parallel(
      count, [&](int i) { return increment_histograms(specimen, first + i * step, first + (i + 1) * step); });
  for (int i = 0; i < count; ++i) onset.series["stage"].push_back(first + (i + 0.5) * step);
  // Histograms of unit length are at most √2 apart, so with this kernel the score keeps falling as a neck sharpens.
  const stats::OneClassSvm svm =
      stats::fit_one_class_svm({histograms.begin(), histograms.begin() + count / 2}, {.nu = 0.1, .gamma = 1});
  std::vector<double>& scores = onset.series["svm_score"];
  for (const stats::Row& histogram : histograms) scores.push_back(svm.decision(histogram) / svm.offset);

  const std::span<const double> learnt = std::span(scores).first(count / 2);
  const double lowest = *std::min_element(scores.begin() + count / 2, scores.end());
  if (!(lowest < std::min(kScoreOfNoise, stats::mean(learnt) - 4 * stats::standard_deviation(learnt)))) {
    onset.reason = "its last increments look like those that the SVM learnt as homogeneous";
    return onset;
  }
  std::vector<double>& necking = onset.series["necking"];
  for (const double score : scores) necking.push_back(std::clamp(score / lowest, 0.0, 1.0));
  if (const double index = final_run_start(necking, 0.5); index >= static_cast<double>(learnt.size())) {
    onset.settle(specimen.core_path, stats::interpolate(onset.series.at("stage"), index));
  } else {
    onset.reason = std::isnan(index) ? "its last increment is back in the homogeneous class"
                                     : "the neck begins among the increments that the SVM learns as homogeneous";
  }
  return onset;
}

}  // namespace neckline::forming
