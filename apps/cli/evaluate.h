#pragma once

#include "apps/cli/workers.h"
#include "forming/specimen/campaign.h"

namespace neckline::cli {

/// What `flc` and `onset` share.
struct EvaluateOptions {
  CommonOptions common;
  std::string input, output;
  io::Settings settings;
  std::function<std::string()> command_line;
  MethodOptions methods;
  std::vector<int> explained_stages;
  std::optional<std::string> compare, compare_strain;

  void add_to(Command& command);
};

/// Names on standard error what was left out although it looks like a test. Returns whether there is any.
bool complain_of_missed(const forming::Campaign& campaign);

Exit evaluate_and_report(const forming::Campaign& campaign, const EvaluateOptions& options, bool with_curves);

}  // namespace neckline::cli
