#include "apps/job/check.h"

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::cli {

void define_check(Command command) {
  const auto options = std::make_shared<job::CheckOptions>();
  command.required("-o,--output", options->output, "Folder for check.html, check.csv, check.json and check.vtk");
  options->add_to(command);
  command.action([options] {
    if (options->output.empty()) throw UsageError("--output needs the name of a folder");
    const report::CheckedPart checked = run_check(*options);
    if (!options->quiet)
      print(text("{}The page is {}\n", summary_of(checked),
                 (io::Path(options->output) / report::kCheckPage).string()));
    const forming::PartVerdict verdict = checked.part.verdict();
    if (verdict == forming::PartVerdict::not_safe) return Exit::over;
    return verdict == forming::PartVerdict::incomplete ? Exit::incomplete : Exit::done;
  });
}

}  // namespace neckline::cli
