#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/workers.h"
#include "apps/report/validation.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/sim/random_draws.h"
#include "io/open_source.h"
#include "io/own_files.h"

namespace neckline::cli {
namespace {

struct ValidateOptions {
  job::CommonOptions common{.seed = 1000};
  job::MethodOptions methods;
  std::string folder, output, solver = "membrane";
  int specimens = 100;
  bool watch = false;
};

Exit run(const ValidateOptions& options) {
  const io::Path tables_file = io::Path(options.output) / "validation.md",
                 json_file = io::Path(options.output) / "validation.json";
  for (const io::Path& file : {tables_file, json_file}) {
    if (!options.output.empty()) io::require_replaceable(file, {io::Output::validation});
  }
  std::vector<forming::SpecimenEntry> files;
  if (!options.folder.empty()) {
    const forming::Campaign campaign = forming::open_campaign(options.folder, {}, options.output);
    if (!options.common.quiet) print(report::left_out_lines(campaign));
    files = campaign.specimens;
  }
  std::vector<forming::Trial> trials(files.empty() ? options.specimens : files.size());
  job::Workers workers(options.common, options.methods, static_cast<int>(trials.size()));
  if (options.watch && workers.models.front().network == nullptr)
    throw UsageError("--watch needs the method `network`");
  workers.provenance["specimens"] = files.empty() ? text("drawn, {} solver", options.solver) : options.folder;
  {
    ProgressLine progress("Validating", options.common.quiet);
    ThreadPool pool(static_cast<int>(workers.models.size()));
    for_each_with_progress(pool, static_cast<int>(trials.size()), progress.callback(), [&](int item, int worker) {
      // The same streams as `simulate --random`, so that its files give the same table.
      const Random random = Random(options.common.seed).fork(item);
      const std::shared_ptr<const io::StageSource> surface =
          files.empty() ? forming::solve_random_test(options.solver == "solid", random)
                        : io::open_source(files[item].path, {});
      trials[item] = run_trial(files.empty() ? text("R{:04}", item + 1) : files[item].name, surface,
                               workers.models[worker], workers.options, options.watch, random.fork(0));
    });
  }
  const std::string tables = report::validation_tables(trials, workers.options.methods);
  if (!options.output.empty()) {
    const io::HeldFolder held(options.output);
    io::write_together({{tables_file, text("<!-- {} -->\n{}", io::marker_of(io::Output::validation), tables)},
                        {json_file, report::validation_json(trials, workers.options.methods, workers.provenance)}});
  }
  if (!options.common.quiet || options.output.empty()) print(tables);
  return Exit::done;
}

}  // namespace

void define_validate(Command command) {
  const auto options = std::make_shared<ValidateOptions>();
  command.option("folder", options->folder,
                 "Use these tests from `simulate --random` instead of simulating new ones");
  command.option("-o,--output", options->output, "Folder for validation.md and validation.json");
  command.count("--specimens", options->specimens, 1, 9999, "Number of new tests to simulate");
  command.choice("--solver", options->solver, {"membrane", "solid"},
                 "The solver for the new tests; no model was trained on `solid`");
  command.flag("--watch", options->watch, "Also score the live signal of `watch`");
  options->methods.add_to(command);
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
