#include "apps/cli/evaluate.h"

#include "apps/cli/console.h"
#include "apps/report/result_folder.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::cli {
namespace {

Exit evaluate_and_print(const job::Job& options) {
  if (options.output.empty()) throw UsageError("--output needs the name of a folder");
  const forming::Campaign campaign = options.open_input();
  const job::JobOutcome outcome = [&] {
    ProgressLine progress("Evaluating", options.common.quiet);
    return run_job(campaign, options, progress.callback());
  }();
  std::ranges::for_each(outcome.errors, complain);
  std::ranges::for_each(outcome.remarks, complain);
  if (!outcome.has_results) return Exit::failed;
  if (!options.common.quiet) {
    print(summary_of(outcome, campaign));
    print(text("The report is {}\n", (io::Path(options.output) / report::kReportFile).string()));
  }
  return outcome.errors.empty() ? Exit::done : Exit::incomplete;
}

void define_job(Command& command, bool with_curves) {
  const auto options = std::make_shared<job::Job>(job::Job{.with_curves = with_curves});
  command.required("-o,--output", options->output, "Folder for the results");
  options->add_to(command);
  command.action([options] { return evaluate_and_print(*options); });
}

}  // namespace

bool complain_of_missed(const forming::Campaign& campaign) {
  const std::vector<std::string> lines = job::missed_in(campaign);
  std::ranges::for_each(lines, complain);
  return !lines.empty();
}

void define_flc(Command command) { define_job(command, true); }
void define_onset(Command command) { define_job(command, false); }

}  // namespace neckline::cli
