#include "apps/job/job.h"

#include "apps/job/curve_keys.h"
#include "apps/report/result_folder.h"
#include "apps/report/stored_curve.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "io/pending_digest.h"

namespace neckline::job {
namespace {

/// The reference is an input, so it must not be among the earlier results that this run replaces.
void require_other_place(const io::Path& reference, const io::Path& output) {
  std::error_code absent;
  for (const io::Path& replaced : {output, output / report::kResultFile, output / report::kCurvesFile}) {
    if (!output.empty() && std::filesystem::equivalent(reference, replaced, absent))
      throw UsageError(
          text("{}: is the reference of --compare, and this run would replace it. Give another output folder",
               reference.string()));
  }
}

/// The workers end here, so that their memory is free again before the report needs its own.
report::Results evaluate_specimens(const forming::Campaign& campaign, const Job& job, const Progress& progress,
                                   const ArraysInMemory& arrays, report::Provenance& provenance) {
  // Loading the models and opening the first specimen leave threads idle, so its files are hashed meanwhile.
  const forming::SpecimenEntry& first = campaign.specimens.at(0);
  io::PendingDigest of_first(first.path, campaign.settings.of_specimen(first.name),
                             ThreadPool::size_for(job.common.threads) / 2);
  Workers workers(job.common, job.methods, static_cast<int>(campaign.specimens.size()));
  provenance = workers.provenance;
  provenance["command"] = job.command_line();
  workers.options.makes_film = true;
  workers.options.explained_stages = job.explained_stages;
  workers.options.open = arrays.open;
  workers.options.digest = [&](const forming::SpecimenEntry& entry, const io::Settings& settings) {
    if (entry.path.empty()) return arrays.digest(entry);
    return entry.name == first.name ? of_first.get()
                                    : io::digest_of_specimen(entry.path, settings, workers.options.reading_threads);
  };
  return evaluate(campaign, workers.models, workers.options, progress);
}

}  // namespace

void Job::add_to(Keys& keys) {
  if (with_curves) {
    keys.required("campaign", input, "Folder of specimens named GEOMETRY-REPEAT");
    keys.option("--compare", compare, "An earlier result, a card, or a table of limits, to compare the curve with");
    compare_reading.flags = "--compare";
    add_curve_keys(keys, compare_reading);
    add_settings(keys, settings, io::Scope::campaign);
  } else {
    keys.required("specimen", input, "Folder of an export, a .nkseq file, or a strain history");
    keys.option("--last-stage", settings.last_stage,
                "Set the last stage before the crack by hand; stages count from 0");
    keys.list("--grad-cam", explained_stages, "Draw the networks' Grad-CAM maps at these stages");
  }
  add_settings(keys, settings, io::Scope::specimen);
  add_settings(keys, settings);
  methods.add_to(keys);
  common.add_to(keys);
  common.remark = nullptr;
  command_line = keys.recorder();
}

forming::Campaign Job::open_input() const {
  return with_curves ? forming::open_campaign(input, settings, output) : forming::open_specimen(input, settings);
}

std::vector<std::string> missed_in(const forming::Campaign& campaign) {
  std::vector<std::string> lines;
  for (const forming::LeftOut& entry : campaign.left_out) {
    if (entry.missed) lines.push_back(text("{}: {}", entry.name, entry.reason));
  }
  return lines;
}

JobOutcome run_job(const forming::Campaign& campaign, const Job& job, const Progress& progress,
                   const ArraysInMemory& arrays) {
  if (!job.output.empty()) report::require_result_folder(job.output, job.with_curves);
  JobOutcome outcome{
      .context = {.settings = campaign.settings, .with_curves = job.with_curves, .left_out = campaign.left_out}};
  std::optional<forming::Reference> reference;
  if (job.compare) {
    require_other_place(*job.compare, job.output);
    reference = report::read_reference(*job.compare, job.compare_reading);
  }
  outcome.results = evaluate_specimens(campaign, job, progress, arrays, outcome.context.provenance);

  for (const forming::SpecimenResult& result : outcome.results) {
    if (!result.error.empty()) outcome.errors.push_back(text("{}: {}", result.entry.name, result.error));
  }
  outcome.has_results = outcome.errors.size() < outcome.results.size();
  const std::string& cause = outcome.results.front().error;
  if (outcome.errors.size() > 1 &&
      std::ranges::count(outcome.results, cause, &forming::SpecimenResult::error) == std::ssize(outcome.results))
    outcome.errors = {"each specimen: " + cause};
  std::ranges::move(missed_in(campaign), std::back_inserter(outcome.errors));
  if (!outcome.has_results) return outcome;
  outcome.context.summary =
      forming::CampaignSummary(record_of(outcome.results, campaign), reference, campaign.settings.tolerance);
  if (job.output.empty()) return outcome;
  report::write_results(outcome.results, outcome.context, job.output, job.common.threads);
  for (const io::Path& file : report::exports_in(job.output))
    outcome.remarks.push_back(text("{}: was exported before this run; export it again", file.string()));
  return outcome;
}

std::string summary_of(const JobOutcome& outcome, const forming::Campaign& campaign) {
  return report::summary_table(outcome.results, outcome.context) + report::left_out_lines(campaign);
}

}  // namespace neckline::job
