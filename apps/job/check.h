#pragma once

// `check`, for the program and the library alike.

#include "apps/job/keys.h"
#include "apps/report/check_report.h"

namespace neckline::job {

struct CheckOptions {
  /// Without an output, nothing is written.
  std::string part, output;
  std::vector<std::string> curves;
  report::CurveChoice choice;
  forming::CheckLimits limits;
  io::PartOptions reading;
  int threads = 0;
  bool quiet = false;

  /// All flags but the output.
  void add_to(Keys& keys);
};

using OpenPart = std::function<std::unique_ptr<io::PartSource>()>;

/// Checks the part, and writes the output. `open` gives a part that is not in a file. The curves come first, since
/// a part may take long to read.
report::CheckedPart run_check(const CheckOptions& options, const OpenPart& open = {});

}  // namespace neckline::job
