#pragma once

// `check`, for the program and the library alike.

#include "apps/job/keys.h"
#include "apps/report/check_report.h"

namespace neckline::job {

struct CheckOptions {
  /// Without an output, nothing is written.
  std::string part, output;
  std::vector<std::string> curves;
  std::optional<std::string> curve_strain;
  report::CurveChoice choice;
  forming::CheckLimits limits;
  io::Settings settings;
  bool quiet = false;

  /// All flags but the output.
  void add_to(Keys& keys);
};

/// Checks what `read` gives, and writes the output. The curves come first, since a part may take long to read.
report::CheckedPart run_check(const CheckOptions& options, const std::function<forming::Part()>& read);

/// For the terminal.
std::string summary_of(const report::CheckedPart& checked);

}  // namespace neckline::job
