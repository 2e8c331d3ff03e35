#include "forming/specimen/quality.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/field/thresholds.h"
#include "forming/neck/rule.h"
#include "forming/specimen/smoothing.h"
#include "forming/specimen/timeline.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kFinalStages = 10;

/// The noise is how far a stage lies off the line through its two neighbours, which removes the steady growth.
/// `major_at(stage)` gives the same places in each stage.
template <class MajorAt>
double noise_of(const std::vector<double>& time, int last, int most_stages, const MajorAt& major_at) {
  std::vector<float> sizes;
  for (int stage = 2; stage < last; stage += 1 + last / most_stages) {
    const double share = time.empty() ? 0.5 : (time[stage] - time[stage - 1]) / (time[stage + 1] - time[stage - 1]);
    const double gain = std::sqrt(1 + share * share + (1 - share) * (1 - share));
    const std::vector<float> before = major_at(stage - 1), now = major_at(stage), after = major_at(stage + 1);
    for (std::size_t i = 0; i < now.size(); i += 1 + now.size() / 5000)
      sizes.push_back(static_cast<float>(std::abs(now[i] - (1 - share) * before[i] - share * after[i]) / gain));
  }
  return stats::robust_deviation(std::move(sizes));
}

/// `peak_at(stage)` is the highest major strain.
template <class PeakAt>
void judge(Quality& quality, const io::Recording& recording, int last, const io::Settings& settings,
           const PeakAt& peak_at) {
  const int first = std::max(last - kFinalStages, 0);
  const std::vector<double> times = stage_times(recording, settings);
  const auto rate_over = [&](int from, int to) {
    std::vector<float> steps;
    for (int stage = from; stage < to && !times.empty(); ++stage)
      steps.push_back(static_cast<float>(times[stage + 1] - times[stage]));
    return 1 / stats::median(steps);
  };
  quality.frame_rate_hz = rate_over(0, recording.stages - 1);
  quality.final_frame_rate_hz = rate_over(first, last);

  const auto warn = [&](Flaw flaw, std::string words) {
    quality.flaws.push_back(flaw);
    quality.warnings.push_back(std::move(words));
  };
  if (!recording.in_pixels && quality.point_spacing > kCoarseMm * flank_scale(settings.thickness_mm.value_or(0))) {
    warn(Flaw::coarse, text("too coarse: points {:.2f} mm apart blur a neck", quality.point_spacing));
  }
  if (const double step = last > first ? (peak_at(last) - peak_at(first)) / (last - first) : NAN;
      step > kLongStep) {
    warn(Flaw::slow,
         text("too slow: major strain grows by {:.3f} per stage at the end, so few stages show the neck", step));
  }
  if (quality.noise > kNoisyStrain)
    warn(Flaw::noisy,
         text("too noisy: major strain scatters by {:.4f}, which hides the start of a neck", quality.noise));
  if (quality.smoothing_mm > kSmoothMm * flank_scale(settings.thickness_mm.value_or(0)))
    warn(Flaw::smoothed, text("too smooth: the DIC system has smoothed over about {:.1f} mm, which widens a neck",
                              quality.smoothing_mm));
  if (quality.lost_share > kManyLost)
    warn(Flaw::broken, text("incomplete: {:.0f} % of the points are lost, on average", 100 * quality.lost_share));
}

double smoothing_of(const FieldSequence& fields, int last) {
  SmoothingEstimate estimate(fields.grid().pitch());
  for (int stage = 1; stage <= last && estimate.add(fields.measured(stage));) ++stage;
  return estimate.millimetres();
}

}  // namespace

Quality quality_of(const FieldSequence& fields, int last_stage, const io::Settings& settings) {
  const io::Recording& recording = fields.recording();
  double valid = 0;
  for (int stage = 0; stage <= last_stage; ++stage) valid += fields.summary(stage).valid_points;
  Quality quality{.point_spacing = fields.grid().point_spacing(),
                  .lost_share = 1 - valid / (last_stage + 1) / static_cast<double>(recording.reference.size()),
                  .noise = noise_of(recording.time_s, last_stage, 20,
                                    [&](int stage) { return fields.measured(stage)->major.values; }),
                  .smoothing_mm = recording.in_pixels ? NAN : smoothing_of(fields, last_stage)};
  judge(quality, recording, last_stage, settings,
        [&](int stage) { return stats::extremes_of(inner_medians(fields.measured(stage)->major).values)[1]; });
  return quality;
}

Quality quality_of(const io::History& history, int last_stage, const io::Settings& settings) {
  Quality quality{.noise = noise_of(history.recording.time_s, last_stage, io::kMostStages, [&](int stage) {
                    return std::vector{static_cast<float>(history.major[stage])};
                  })};
  judge(quality, history.recording, last_stage, settings, [&](int stage) { return history.major[stage]; });
  return quality;
}

}  // namespace neckline::forming
