#include "apps/cli/dropped.h"

#include "apps/cli/console.h"
#include "apps/cli/questions.h"
#include "apps/job/common_options.h"
#include "apps/report/result_folder.h"
#include "engine/base/error.h"
#include "engine/base/terminal.h"
#include "forming/specimen/campaign_folder.h"

namespace neckline::cli {
namespace {

/// Results go inside the dropped folder, so that they move with the tests. For a file they go beside it.
io::Path results_of(const io::Path& input) {
  const std::string name = "neckline-results";
  return std::filesystem::is_directory(input) ? input / name
                                              : input.parent_path() / (name + '-' + input.stem().string());
}

Exit evaluate_one(std::vector<std::string> arguments) {
  if (arguments.size() > 1 && !arguments[1].starts_with('-'))
    throw UsageError("give one folder at a time: a campaign, which holds its specimens, or one specimen");
  const io::Path input = arguments.front();
  io::Settings flags;
  std::optional<std::string> given_output;
  const bool will_run = read_flags(arguments, [&](Command& command) {
    add_settings(command, flags);
    command.option("-o,--output", given_output, "");
  });
  const bool alone = forming::is_one_specimen(input, io::with_settings_file(flags, input));
  const io::Path output = given_output ? io::Path(*given_output) : results_of(input);

  arguments.insert(arguments.begin(), alone ? "onset" : "flc");
  if (!given_output) arguments.push_back("--output=" + output.string());
  if (!will_run || !is_interactive()) return run_program(arguments);
  std::ranges::copy(ask_for_missing(input, alone, flags), std::back_inserter(arguments));
  const Exit status = run_program(arguments);
  if (status == Exit::done || status == Exit::incomplete) open_for_user(output / report::kReportFile);
  return status;
}

/// Without this, the window would close before the user could read it.
void hold_own_window() {
  if (has_own_window()) ask("\nPress Enter to close this window.");
}

}  // namespace

Exit evaluate_dropped(const std::vector<std::string>& arguments) {
  const Exit status = reporting_failure([&] { return evaluate_one(arguments); });
  hold_own_window();
  return status;
}

Exit explain_dropping() {
  print(
      "To evaluate a campaign or a specimen, drop its folder on this program's icon.\n"
      "For other tasks, run `neckline --help` in a terminal.\n");
  hold_own_window();
  return Exit::usage;
}

}  // namespace neckline::cli
