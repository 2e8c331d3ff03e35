#include "forming/specimen/inspection.h"

#include "forming/field/specimen_points.h"
#include "forming/specimen/neck_history.h"
#include "io/open_source.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

Inspection::Summary summary_of(const io::StageSource& source, const FieldSequence& fields, int index) {
  const io::Stage stage = source.read(index);
  Inspection::Summary summary{.valid_points = fields.measured(index)->valid_points};
  if (!stage.major.empty()) {
    summary.max_major = stats::percentile(stage.major, 100);
  } else if (source.recording().stages > 1 || stage.position != source.recording().reference) {
    // A single stage with only positions has no reference, so it has no strain.
    summary.max_major = stats::percentile(without_rim(fields.measured(index)->major).values, 100);
  }
  return summary;
}

Inspection inspect_history(const io::History& history, const io::Settings& settings) {
  const Ending ending = find_crack(history);
  const int last = ending.last_valid_stage;
  return {quality_of(history, last, settings),   history.recording,         ending,
          {1, history.major[std::min(1, last)]}, {1, history.major.back()}, {1, history.major[last]}};
}

}  // namespace

Inspection inspect(const io::Path& path, const io::Settings& settings, int threads) {
  if (io::is_history_file(path, settings)) return inspect_history(io::read_history(path, settings), settings);
  const std::shared_ptr<const io::StageSource> source = specimen_points(io::open_source(path, settings));
  FieldSequence fields(source, {.threads = threads});
  const Ending ending = find_crack(fields);
  const int last = ending.last_valid_stage;
  return {quality_of(fields, last, settings),
          source->recording(),
          ending,
          summary_of(*source, fields, std::min(1, last)),
          summary_of(*source, fields, fields.last()),
          summary_of(*source, fields, last)};
}

}  // namespace neckline::forming
