#include "apps/cli/job.h"

#include "apps/report/result_folder.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::cli {
namespace {

/// The reference is an input, and a run replaces the files of the one before it.
void require_other_place(const io::Path& reference, const io::Path& output) {
  std::error_code absent;
  for (const io::Path& replaced : {output, output / report::kResultFile, output / report::kCurvesFile}) {
    if (!output.empty() && std::filesystem::equivalent(reference, replaced, absent))
      throw UsageError(
          text("{}: is the reference of --compare, and this run would replace it. Give another output folder",
               reference.string()));
  }
}

}  // namespace

void JobOptions::add_to(Command& command) {
  add_settings(command, settings, io::Scope::specimen);
  add_settings(command, settings);
  common.names_device = false;
  command_line = command.recorder();
  methods.add_to(command);
  common.add_to(command);
}

forming::Campaign JobOptions::open_input() const {
  return with_curves ? forming::open_campaign(input, settings, output) : forming::open_specimen(input, settings);
}

std::vector<std::string> missed_in(const forming::Campaign& campaign) {
  std::vector<std::string> lines;
  for (const forming::LeftOut& entry : campaign.left_out) {
    if (entry.missed) lines.push_back(text("{}: {}", entry.name, entry.reason));
  }
  return lines;
}

JobOutcome run_job(const forming::Campaign& campaign, const JobOptions& options, const Progress& progress,
                   const ArraysInMemory& arrays) {
  if (!options.output.empty()) report::require_result_folder(options.output, options.with_curves);
  JobOutcome outcome{.context = {.settings = campaign.settings,
                                 .with_curves = options.with_curves,
                                 .left_out = campaign.left_out}};
  std::optional<forming::Reference> reference;
  if (options.compare) {
    require_other_place(*options.compare, options.output);
    reference = report::read_reference(*options.compare, options.compare_strain);
  }
  Workers workers(options.common, options.methods, static_cast<int>(campaign.specimens.size()));
  outcome.context.provenance = workers.provenance;
  outcome.context.provenance["command"] = options.command_line();
  workers.options.for_report = true;
  workers.options.explained_stages = options.explained_stages;
  workers.options.open = arrays.open;
  outcome.results = evaluate(campaign, workers.models, workers.options, progress);

  for (forming::SpecimenResult& result : outcome.results) {
    if (result.error.empty() && result.entry.path.empty()) result.sha256 = arrays.digest(result.entry);
    if (!result.error.empty()) outcome.faults.push_back(text("{}: {}", result.entry.name, result.error));
  }
  outcome.has_results = outcome.faults.size() < outcome.results.size();
  std::ranges::move(missed_in(campaign), std::back_inserter(outcome.faults));
  if (!outcome.has_results) return outcome;
  outcome.context.summary = {outcome.results, campaign, reference};
  if (options.output.empty()) return outcome;
  ThreadPool pool(options.common.threads);
  report::write_results(outcome.results, outcome.context, options.output, pool);
  for (const io::Path& file : report::exports_in(options.output))
    outcome.remarks.push_back(text("{}: was exported before this run; export it again", file.string()));
  return outcome;
}

std::string summary_of(const JobOutcome& outcome, const forming::Campaign& campaign) {
  return report::summary_table(outcome.results, outcome.context) + report::left_out_lines(campaign);
}

}  // namespace neckline::cli
