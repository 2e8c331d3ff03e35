#include "forming/specimen/inspection.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/specimen/neck_history.h"
#include "forming/specimen/specimen.h"
#include "io/open_source.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

// Beyond these, a recording is worse than any that the shipped models were trained on.
constexpr double kCoarseMm = 1.05;
constexpr double kNoisy = 0.005;
/// A neck forms within about 0.1 of major strain, and a method needs several stages in it.
constexpr double kLargeStep = 0.02;
constexpr double kManyLost = 0.1;
constexpr int kFinalStages = 10;

Inspection::Summary summary_of(const io::StageSource& source, const FieldSequence& fields, int index) {
  const io::Stage stage = source.read(index);
  Inspection::Summary summary{.valid_points = fields.measured(index)->valid_points};
  if (!stage.major.empty()) {
    summary.max_major = stats::percentile(stage.major, 100);
  } else if (source.recording().stages > 1 || stage.position != source.recording().reference) {
    // A lone stage of bare positions has nothing to be compared with.
    summary.max_major = stats::percentile(without_rim(fields.measured(index)->major).values, 100);
  }
  return summary;
}

/// From how far a stage lies off the line through the two beside it, which takes out the steady growth.
/// `major_at(stage)` gives the same places in each stage.
template <class MajorAt>
double noise_of(const std::vector<double>& time, int last, int most_stages, const MajorAt& major_at) {
  constexpr double kDeviationPerMedian = 1.4826;
  std::vector<float> sizes;
  for (int stage = 2; stage < last; stage += 1 + last / most_stages) {
    const double share = time.empty() ? 0.5 : (time[stage] - time[stage - 1]) / (time[stage + 1] - time[stage - 1]);
    const double gain = std::sqrt(1 + share * share + (1 - share) * (1 - share));
    const std::vector<float> before = major_at(stage - 1), now = major_at(stage), after = major_at(stage + 1);
    for (std::size_t i = 0; i < now.size(); i += 1 + now.size() / 5000)
      sizes.push_back(static_cast<float>(std::abs(now[i] - (1 - share) * before[i] - share * after[i]) / gain));
  }
  return kDeviationPerMedian * stats::median(std::move(sizes));
}

/// `peak_at(stage)` is the highest major strain.
template <class PeakAt>
void judge(Inspection& inspection, const io::Settings& settings, const PeakAt& peak_at) {
  const int last = inspection.ending.last_valid_stage, first = std::max(last - kFinalStages, 0);
  const std::vector<double> times = stage_times(inspection.recording, settings);
  const auto rate_over = [&](int from, int to) {
    std::vector<float> steps;
    for (int stage = from; stage < to && !times.empty(); ++stage)
      steps.push_back(static_cast<float>(times[stage + 1] - times[stage]));
    return 1 / stats::median(steps);
  };
  inspection.frame_rate_hz = rate_over(0, inspection.recording.stages - 1);
  inspection.final_frame_rate_hz = rate_over(first, last);

  std::vector<std::string>& warnings = inspection.warnings;
  if (!inspection.recording.in_pixels &&
      inspection.point_spacing > std::min(kCoarseMm, settings.thickness_mm.value_or(kCoarseMm))) {
    warnings.push_back(
        text("too coarse: points {:.2f} mm apart blur a neck, which is about as wide as the sheet is thick",
             inspection.point_spacing));
  }
  if (const double step = last > first ? (peak_at(last) - peak_at(first)) / (last - first) : NAN;
      step > kLargeStep) {
    warnings.push_back(
        text("too slow: major strain grows by {:.3f} a stage at the end, so few stages show the neck", step));
  }
  if (inspection.noise > kNoisy)
    warnings.push_back(
        text("too noisy: major strain scatters by {:.4f}, which hides a young neck", inspection.noise));
  if (inspection.lost_share > kManyLost)
    warnings.push_back(text("broken: {:.0f} % of the points are lost, on average", 100 * inspection.lost_share));
}

Inspection inspect_history(const io::History& history, const io::Settings& settings) {
  Inspection inspection{.recording = history.recording, .ending = find_crack(history)};
  const int last = inspection.ending.last_valid_stage;
  inspection.last = {1, history.major.back()};
  inspection.last_valid = {1, history.major[last]};
  inspection.noise = noise_of(history.recording.time_s, last, io::kMostStages,
                              [&](int stage) { return std::vector{static_cast<float>(history.major[stage])}; });
  judge(inspection, settings, [&](int stage) { return history.major[stage]; });
  return inspection;
}

}  // namespace

Inspection inspect(const io::Path& path, const io::Settings& settings, int threads) {
  if (io::is_history_file(path, settings)) return inspect_history(io::read_history(path, settings), settings);
  const std::shared_ptr<const io::StageSource> source = io::open_source(path, settings);
  const FieldSequence fields(source, {.threads = threads});
  Inspection inspection{.recording = source->recording(),
                        .point_spacing = fields.grid().point_spacing(),
                        .ending = find_crack(fields)};
  const int last = inspection.ending.last_valid_stage;
  inspection.last = summary_of(*source, fields, fields.last());
  inspection.last_valid = summary_of(*source, fields, last);
  double valid = 0;
  for (int stage = 0; stage <= last; ++stage) valid += fields.summary(stage).valid_points;
  inspection.lost_share = 1 - valid / (last + 1) / static_cast<double>(source->recording().reference.size());
  inspection.noise = noise_of(source->recording().time_s, last, 20,
                              [&](int stage) { return fields.measured(stage)->major.values; });
  judge(inspection, settings, [&](int stage) {
    return stats::percentile(without_rim(median_filter(fields.measured(stage)->major)).values, 100);
  });
  return inspection;
}

}  // namespace neckline::forming
