#include "apps/job/check.h"

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::cli {

void define_check(Command command) {
  const auto options = std::make_shared<job::CheckOptions>();
  command.required("-o,--output", options->output, "Folder for check.html, check.csv and check.json");
  options->add_to(command);
  command.action([options] {
    if (options->output.empty()) throw UsageError("--output needs the name of a folder");
    const report::CheckedPart checked =
        run_check(*options, [&] { return forming::read_part(options->part, options->settings); });
    if (!options->quiet)
      print(text("{}The page is {}\n", job::summary_of(checked),
                 (io::Path(options->output) / report::kCheckPage).string()));
    return checked.check.count(forming::Safety::over) > 0 ? Exit::over : Exit::done;
  });
}

}  // namespace neckline::cli
