#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/curve_keys.h"
#include "apps/job/workers.h"
#include "apps/report/cards.h"
#include "apps/report/curves_html.h"
#include "apps/report/maps.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/open_source.h"
#include "io/own_files.h"

namespace neckline::cli {
namespace {

struct ExportOptions {
  job::CommonOptions common;
  std::vector<std::string> inputs;
  std::string output, format;
  bool lower = false, mid_surface = false, flat_sheet = false, as_published = false;
  int id = 1;
  report::CurveChoice card;
  io::Settings settings;
  std::vector<std::string> models;
};

void export_maps(const ExportOptions& options) {
  const std::string method = options.card.method.empty() ? forming::kNetwork : options.card.method;
  if (method != forming::kNetwork && method != forming::kPaper)
    throw UsageError("only `network` and `paper` give masks and probabilities");
  const io::Settings settings = forming::open_specimen(options.inputs.front(), options.settings).settings;
  const job::Workers workers(options.common, {{method}, options.models, options.as_published}, 1);
  const forming::Specimen specimen(io::open_source(options.inputs.front(), settings), settings,
                                   {workers.options.reading_threads});
  ThreadPool pool(options.common.threads);
  report::write_maps(specimen, workers.models.front(), options.format == "png", options.output, pool);
}

void export_curve(const ExportOptions& options) {
  report::CurveChoice choice = options.card;
  io::check(options.settings);
  // A table is the only input that these can mean.
  if (!choice.reading.strain) choice.reading.strain = options.settings.strain;
  choice.reading.columns.insert(options.settings.columns.begin(), options.settings.columns.end());
  for (const std::string& input : options.inputs) {
    if (std::error_code absent; std::filesystem::equivalent(input, options.output, absent))
      throw UsageError(text("{}: is the input, and this run would replace it. Give another output", input));
  }
  if (options.lower || options.settings.lower_share || options.settings.lower_confidence)
    choice.lower = options.settings;
  if (options.mid_surface) choice.surface = forming::Surface::mid;
  if (options.flat_sheet) choice.surface = forming::Surface::flat;
  const bool page =
      options.format == "page" ||
      (options.format.empty() && lower_case(io::Path(options.output).extension().string()) == ".html");
  if (page) {
    io::require_replaceable(options.output, {io::Output::curves_page});
  } else {
    io::require_replaceable(options.output, {io::Output::card, io::Output::paths});
  }
  const std::string format =
      options.format.empty() && !page ? report::card_format_for(options.output) : options.format;
  std::vector<report::Design> designs;
  designs.reserve(options.inputs.size());
  for (const std::string& input : options.inputs) designs.push_back(design_of(input, choice));
  const forming::Curve curve = envelope_of(designs, choice.mix_materials);
  io::write_atomically(options.output,
                       page ? curves_html(designs, curve) : solver_card(designs, curve, format, options.id));
  for (const report::Design& design : designs) {
    for (const std::string& caution : design.cautions) complain(text("{}: {}", design.name, caution));
  }
}

Exit run(const ExportOptions& options) {
  const bool maps = options.format == "png" || options.format == "npy";
  if ((maps || options.format == "paths") && options.inputs.size() > 1)
    throw UsageError(text("--format {} takes one input", options.format));
  if (maps) {
    export_maps(options);
  } else if (options.format == "paths") {
    const report::StoredResult result(options.inputs.front());
    io::require_replaceable(options.output, {io::Output::card, io::Output::paths});
    io::write_atomically(options.output, paths_csv(result));
  } else {
    export_curve(options);
  }
  if (!options.common.quiet) print(text("Wrote {}\n", options.output));
  return Exit::done;
}

}  // namespace

void define_export(Command command) {
  const auto options = std::make_shared<ExportOptions>();
  report::CurveChoice& card = options->card;
  forming::DesignOptions& design = card.options;
  std::vector<std::string> formats = report::card_formats();
  formats.insert(formats.end(), {"page", "paths", "png", "npy"});
  command.required("input", options->inputs,
                   "A result.json or its folder, a card, or a table of limits. Several give their lower envelope. "
                   "For png and npy, give a specimen");
  command.required("-o,--output", options->output, "The file to write; for png and npy, a new folder");
  command.choice("--format", options->format, formats,
                 "A solver's card, the curve as a table or a page, strain paths as CSV, or the neck's masks and "
                 "probabilities. By default, the file extension decides");
  command.option("--method", card.method,
                 "The method whose curve or masks to write; by default the certificate's method");
  command.option("--quantile", card.quantile, "The quantile of the `paper` method: 0.05, 0.25, 0.5, 0.75 or 0.95");
  command.option("--margin", design.margin, "Safety margin to subtract from the true major strain");
  command.flag("--lower", options->lower, "Write the lower curve instead of the mean curve");
  command.option("--lower-share", options->settings.lower_share,
                 "The share of specimens that lies above the lower curve; by default as in the result");
  command.option("--lower-confidence", options->settings.lower_confidence,
                 "The confidence level of the lower curve; by default as in the result");
  command.flag("--smooth", design.smooth, "Smooth the curve to the usual shape: a line and a rising branch");
  command.flag("--mid-surface", options->mid_surface,
               "Write the strains in the middle of the sheet thickness, which a shell solver uses");
  command.flag("--flat-sheet", options->flat_sheet,
               "Write the mid-surface strains, also corrected for the biaxial start on the punch. Without the "
               "early stages, write an estimate");
  command.flag("--mix-materials", card.mix_materials, "Allow an envelope of different materials");
  command.flag("--accept-gaps", card.accept_gaps, "Write the card although the curve has a gap");
  command.option("--fractures", card.fractures, "`omit` leaves out the specimens that cracked without a neck");
  command.option("--extend-left", design.extend_left,
                 "Continue the curve to this true minor strain, at constant thinning");
  command.option("--extend-right", design.extend_right,
                 "Continue the curve to this true minor strain, at constant major strain");
  command.count("--id", options->id, 1, 99'999'999,
                "The ID of the curve; for OpenRadioss also the ID of the material");
  job::add_curve_keys(command, card.reading);
  command.list("--model", options->models, "A model to use instead of the shipped one for its method");
  command.flag("--as-published", options->as_published, "Make the masks of `paper` from the published frames");
  add_settings(command, options->settings);
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
