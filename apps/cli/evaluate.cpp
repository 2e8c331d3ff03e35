#include "apps/cli/evaluate.h"

#include "apps/cli/console.h"
#include "apps/report/result_folder.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::cli {
namespace {

Exit evaluate_and_print(const JobOptions& options) {
  if (options.output.empty()) throw UsageError("--output needs the name of a folder");
  const forming::Campaign campaign = options.open_input();
  const JobOutcome outcome = [&] {
    ProgressLine progress("Evaluating", options.common.quiet);
    return run_job(campaign, options, progress.callback());
  }();
  std::ranges::for_each(outcome.faults, complain);
  std::ranges::for_each(outcome.remarks, complain);
  if (!outcome.has_results) return Exit::failed;
  if (!options.common.quiet) {
    print(summary_of(outcome, campaign));
    print(text("The report is {}\n", (io::Path(options.output) / report::kReportFile).string()));
  }
  return outcome.faults.empty() ? Exit::done : Exit::incomplete;
}

}  // namespace

bool complain_of_missed(const forming::Campaign& campaign) {
  const std::vector<std::string> lines = missed_in(campaign);
  std::ranges::for_each(lines, complain);
  return !lines.empty();
}

void define_job(Command& command, void (*add_flags)(Command&, JobOptions&)) {
  const auto options = std::make_shared<JobOptions>();
  command.required("-o,--output", options->output, "Folder for the results");
  add_flags(command, *options);
  command.action([options] { return evaluate_and_print(*options); });
}

}  // namespace neckline::cli
