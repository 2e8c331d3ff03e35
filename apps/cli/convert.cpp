#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/common_options.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/specimen/campaign.h"
#include "forming/specimen/timeline.h"
#include "io/history.h"
#include "io/open_source.h"
#include "io/own_files.h"
#include "io/sequence_file.h"

namespace neckline::cli {
namespace {

struct ConvertOptions {
  job::CommonOptions common;
  std::string input, output;
  io::Settings settings;
};

Exit run(const ConvertOptions& options) {
  if (!io::is_sequence_file(options.output))
    throw UsageError(text("{}: a sequence's name must end in {}", options.output, io::kSequenceExtension));
  if (std::error_code absent; std::filesystem::equivalent(options.input, options.output, absent))
    throw UsageError(text("{}: is the input; give the output another name", options.output));
  io::require_replaceable(options.output, {});
  const io::Settings settings = forming::open_specimen(options.input, options.settings).settings;
  if (io::is_history_file(options.input, settings))
    throw InputError(text("{}: a history has no field to convert; evaluate it directly", options.input));
  const auto source = io::open_source(options.input, settings);

  // With the settings in it, the file gives the same result wherever it goes.
  io::Recording recording = source->recording();
  recording.time_s = forming::stage_times(recording, settings);
  recording.material = settings.material.value_or(recording.material);
  if (settings.thickness_mm) recording.thickness_mm = settings.thickness_mm;
  if (settings.punch_speed_mm_s) recording.punch_speed_mm_s = settings.punch_speed_mm_s;
  io::write_sequence(options.output, *source, recording);
  if (!options.common.quiet)
    print(text("Wrote {}: {} stages of {} points\n", options.output, recording.stages, recording.reference.size()));
  return Exit::done;
}

}  // namespace

void define_convert(Command command) {
  const auto options = std::make_shared<ConvertOptions>();
  command.required("specimen", options->input, "An export of any DIC system");
  command.required("-o,--output", options->output, "The native file, NAME.nkseq");
  add_settings(command, options->settings);
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
