#include "apps/cli/evaluate.h"

#include "apps/cli/console.h"
#include "apps/report/result_folder.h"
#include "engine/base/text.h"

namespace neckline::cli {
void EvaluateOptions::add_to(Command& command) {
  command.required("-o,--output", output, "Folder for the results");
  add_settings(command, settings);
  command.option("--steel-n", settings.steel_n, "Hardening exponent of a steel, for Keeler and Brazier's check");
  command_line = command.recorder();
  methods.add_to(command);
  common.add_to(command);
}

bool complain_of_missed(const forming::Campaign& campaign) {
  bool any = false;
  for (const forming::LeftOut& entry : campaign.left_out) {
    if (entry.missed) complain(text("{}: {}", entry.name, entry.reason));
    any = any || entry.missed;
  }
  return any;
}

Exit evaluate_and_report(const forming::Campaign& campaign, const EvaluateOptions& options, bool with_curves) {
  report::require_result_folder(options.output, with_curves);
  std::optional<report::Comparison> comparison;
  if (options.compare) comparison = report::read_comparison(*options.compare, options.compare_strain);
  Workers workers(options.common, options.methods, static_cast<int>(campaign.specimens.size()));
  workers.options.for_report = true;
  workers.provenance["command"] = options.command_line();
  workers.options.explained_stages = options.explained_stages;
  const report::Results results = [&] {
    ProgressLine progress("Evaluating", options.common.quiet);
    return evaluate(campaign, workers.models, workers.options, progress.callback());
  }();
  std::size_t failed = 0;
  for (const forming::SpecimenResult& result : results) {
    if (result.error.empty()) continue;
    complain(text("{}: {}", result.entry.name, result.error));
    ++failed;
  }
  const bool missed = complain_of_missed(campaign);
  // With nothing to report, earlier results are left as they are.
  if (failed == results.size()) return Exit::failed;
  report::write_results(
      results, {workers.provenance, campaign.settings, comparison, with_curves, campaign.left_out}, options.output);
  for (const io::Path& file : report::exports_in(options.output))
    complain(text("{}: was exported before this run; export it again", file.string()));
  if (!options.common.quiet) {
    print(report::summary_table(results, with_curves));
    print(report::left_out_lines(campaign));
    if (comparison) print(comparison_table(results, *comparison));
    print(text("The report is {}\n", (io::Path(options.output) / report::kReportFile).string()));
  }
  return failed > 0 || missed ? Exit::incomplete : Exit::done;
}

}  // namespace neckline::cli
