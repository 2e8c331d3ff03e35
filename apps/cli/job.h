#pragma once

// The one path of `flc` and `onset`, for the program and the library alike. Nothing here prints.
//
// The library parses its settings with the program's own flags. So a flag that is declared here, or in
// `add_flc_flags` or `add_onset_flags`, is a setting in C and in Python too.

#include <span>

#include "apps/cli/workers.h"
#include "forming/specimen/campaign.h"

namespace neckline::cli {

struct JobOptions {
  CommonOptions common;
  /// Without an output, nothing is written.
  std::string input, output;
  io::Settings settings;
  std::function<std::string()> command_line;
  MethodOptions methods;
  /// False for one specimen alone.
  bool with_curves = false;
  std::vector<int> explained_stages;
  std::optional<std::string> compare, compare_strain;

  /// The flags that both commands have, but for the output.
  void add_to(Command& command);
  [[nodiscard]] forming::Campaign open_input() const;
};

void add_flc_flags(Command& command, JobOptions& options);
void add_onset_flags(Command& command, JobOptions& options);

struct JobOutcome {
  report::Results results;
  report::Context context;
  /// The specimens that could not be evaluated, and what was left out although it looks like a test.
  std::vector<std::string> faults;
  /// What else the user should know of the output folder.
  std::vector<std::string> remarks;
  /// If no specimen could be evaluated, earlier results are left as they are.
  bool has_results = false;
};

/// For specimens without a path.
struct ArraysInMemory {
  forming::SourceOpener open;
  std::function<std::string(const forming::SpecimenEntry&)> digest;
};

/// Evaluates, and writes the output.
JobOutcome run_job(const forming::Campaign& campaign, const JobOptions& options, const Progress& progress,
                   const ArraysInMemory& arrays = {});

/// The tables of a job that has results.
std::string summary_of(const JobOutcome& outcome, const forming::Campaign& campaign);

/// A line for each thing that was left out although it looks like a test.
std::vector<std::string> missed_in(const forming::Campaign& campaign);

}  // namespace neckline::cli
