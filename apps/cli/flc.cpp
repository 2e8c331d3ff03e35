#include "apps/cli/evaluate.h"

namespace neckline::cli {

void add_flc_flags(Command& command, JobOptions& options) {
  options.with_curves = true;
  command.required("campaign", options.input, "Folder of specimens named GEOMETRY-REPEAT");
  command.option("--compare", options.compare,
                 "An earlier result.json, or a table of major and minor strain, to lay over the curve");
  command.option("--compare-strain", options.compare_strain,
                 "The table's measure, as for --strain, if its headings do not name it");
  io::Settings& settings = options.settings;
  command.option("--tolerance", settings.tolerance,
                 "In true major strain, for accepting the batch against that curve; 0.03 unless given");
  command.option("--lower-share", settings.lower_share,
                 "Of the specimens, that exceeds the lower curve; 0.9 unless given");
  command.option("--lower-confidence", settings.lower_confidence, "That they do; 0.95 unless given");
  command.flag("--smooth", settings.smooth,
               "Also give the curves in the usual shape of a line and a rising branch");
  command.flag("--mid-surface", settings.mid_surface,
               "Also give them for the middle of the sheet, which a shell solver compares");
  command.flag("--flat-sheet", settings.flat_sheet, "Show the flat-sheet curve on the certificate too");
  options.add_to(command);
}

void define_flc(Command command) { define_job(command, add_flc_flags); }

}  // namespace neckline::cli
