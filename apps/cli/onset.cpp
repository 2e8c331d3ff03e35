#include "apps/cli/evaluate.h"

namespace neckline::cli {

void add_onset_flags(Command& command, JobOptions& options) {
  command.required("specimen", options.input, "Folder of an export, a .nkseq file, or a strain history");
  command.option("--last-stage", options.settings.last_stage,
                 "The last stage before the crack, from 0, instead of the one found");
  command.list("--grad-cam", options.explained_stages, "Stages of which to draw the networks' Grad-CAM maps");
  options.add_to(command);
}

void define_onset(Command command) { define_job(command, add_onset_flags); }

}  // namespace neckline::cli
