#include "apps/cli/evaluate.h"

namespace neckline::cli {

void add_flc_flags(Command& command, JobOptions& options) {
  options.with_curves = true;
  command.required("campaign", options.input, "Folder of specimens named GEOMETRY-REPEAT");
  command.option("--compare", options.compare,
                 "An earlier result.json, or a table of major and minor strain, to lay over the curve");
  command.option("--compare-strain", options.compare_strain,
                 "The table's measure, as for --strain, if its headings do not name it");
  add_settings(command, options.settings, io::Scope::campaign);
  options.add_to(command);
}

void define_flc(Command command) { define_job(command, add_flc_flags); }

}  // namespace neckline::cli
