#pragma once

// The one path of `flc` and `onset`, for the program and the library alike. Nothing here prints.
//
#include <span>

#include "apps/job/workers.h"
#include "forming/specimen/campaign.h"
#include "io/curve_table.h"

namespace neckline::job {

struct Job {
  CommonOptions common;
  /// Without an output, nothing is written.
  std::string input, output;
  io::Settings settings;
  std::function<std::string()> command_line;
  MethodOptions methods;
  /// False for one specimen alone.
  bool with_curves = false;
  std::vector<int> explained_stages;
  std::optional<std::string> compare;
  io::CurveReading compare_reading;

  /// Adds the settings of `flc` or `onset`, except the output. Each is a flag, and a setting in C and Python.
  void add_to(Keys& keys);
  [[nodiscard]] forming::Campaign open_input() const;
};

struct JobOutcome {
  report::Results results;
  report::Context context;
  /// The specimens that could not be evaluated, and what was left out although it looks like a test.
  std::vector<std::string> errors;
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
JobOutcome run_job(const forming::Campaign& campaign, const Job& job, const Progress& progress,
                   const ArraysInMemory& arrays = {});

/// The tables of a job that has results.
std::string summary_of(const JobOutcome& outcome, const forming::Campaign& campaign);

/// A line for each thing that was left out although it looks like a test.
std::vector<std::string> missed_in(const forming::Campaign& campaign);

}  // namespace neckline::job
