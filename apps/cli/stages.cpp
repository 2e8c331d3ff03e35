#include <algorithm>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/evaluate.h"
#include "apps/job/common_options.h"
#include "apps/report/result_folder.h"
#include "apps/report/stages_report.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/stages/model_file.h"
#include "io/digest.h"
#include "io/own_files.h"

namespace neckline::cli {
namespace {

struct StagesOptions {
  job::CommonOptions common;
  io::Settings settings;
  std::string input, output, model;
  std::vector<std::string> labels, features, areas;
  /// These are the paper's best choices for a high-strength steel.
  std::string feature = "homogeneity", area = "patches-24";
  bool quick = false, any_sheet = false;
  std::function<std::string()> command_line;
};

/// A campaign with its labels, read for one of the subcommands.
class StagesRun {
 public:
  StagesRun(const StagesOptions& options, forming::Campaign campaign, bool needs_labels)
      : pool(options.common.threads),
        options_(options),
        campaign_(std::move(campaign)),
        study_(read(needs_labels)) {}

  [[nodiscard]] stages::Study& study() { return study_; }

  /// Names the specimens that have no answer.
  [[nodiscard]] Exit status() const {
    Exit status = complain_of_missed(campaign_) ? Exit::incomplete : Exit::done;
    for (const stages::Sequence& sequence : study_.sequences) {
      const std::string& cause = sequence.result.error.empty() ? sequence.refusal : sequence.result.error;
      if (cause.empty()) continue;
      complain(text("{}: {}", sequence.result.entry.name, cause));
      status = Exit::incomplete;
    }
    return status;
  }

  [[nodiscard]] Exit report(const report::StagesOutcome& outcome, report::Provenance provenance = {}) const {
    const Exit outcome_status = status();
    // With nothing to report, earlier results are left as they are.
    if (std::ranges::all_of(study_.sequences, [&](const stages::Sequence& sequence) {
          return outcome.has_answers() ? sequence.probabilities.empty() : sequence.ratings.empty();
        }))
      return Exit::failed;
    if (!options_.output.empty()) {
      provenance.insert({{"version", NECKLINE_VERSION},
                         {"seed", std::to_string(options_.common.seed)},
                         {"command", options_.command_line()}});
      for (const io::RaterLabels& rater : study_.raters.files())
        provenance["sha256." + rater.file.filename().string()] = io::digest_of_file(rater.file);
      write_stages_results(
          outcome, {.provenance = provenance, .settings = campaign_.settings, .left_out = campaign_.left_out},
          options_.output);
    }
    if (!options_.common.quiet || options_.output.empty()) print(stages_tables(outcome));
    if (!options_.common.quiet && !options_.output.empty())
      print(text("The report is {}\n", (io::Path(options_.output) / report::kReportFile).string()));
    return outcome_status;
  }

  ThreadPool pool;

 private:
  stages::Study read(bool needs_labels) {
    std::vector<io::Path> paths(options_.labels.begin(), options_.labels.end());
    if (paths.empty() && needs_labels) {
      paths.push_back(io::Path(options_.input) / io::kLabelsFolder);
      if (!std::filesystem::exists(paths.front()))
        throw InputError(text(
            "{}: is missing. Put the raters' files there, or give --labels; `neckline stages label` makes them",
            paths.front().string()));
    }
    stages::Raters raters(paths, campaign_);
    ProgressLine progress("Reading", options_.common.quiet);
    return {campaign_, std::move(raters), pool.size(), progress.callback()};
  }

  const StagesOptions& options_;
  forming::Campaign campaign_;
  stages::Study study_;
};

forming::Campaign campaign_in(const StagesOptions& options) {
  forming::Campaign campaign = forming::open_campaign(options.input, options.settings, options.output);
  if (!options.common.quiet) print(report::left_out_lines(campaign));
  return campaign;
}

/// For a subcommand whose output is a folder of results.
StagesRun reported_run(const StagesOptions& options, bool needs_labels) {
  if (!options.output.empty()) report::require_result_folder(options.output, false);
  return {options, campaign_in(options), needs_labels};
}

/// Keeps a mistyped output from replacing a specimen or a rater's labels.
void require_place(const std::string& output, std::string_view extension, io::Output kind) {
  if (lower_case(io::Path(output).extension().string()) != extension)
    throw UsageError(text("{}: the output's name must end in {}", output, extension));
  io::require_replaceable(output, {kind});
}

Exit run_label(const StagesOptions& options) {
  require_place(options.output, ".html", io::Output::label_page);
  ThreadPool pool(options.common.threads);
  const report::LabelPage page = [&] {
    ProgressLine progress("Reading", options.common.quiet);
    return report::label_page_of(campaign_in(options), pool, progress.callback());
  }();
  for (const auto& [name, error] : page.errors) complain(text("{}: {}", name, error));
  if (page.html.empty()) return Exit::failed;
  io::write_atomically(options.output, page.html);
  if (!options.common.quiet) {
    print(text("Each rater opens {} in a browser, and saves a file. Put those into {}\n", options.output,
               (io::Path(options.input) / io::kLabelsFolder).string()));
  }
  return page.errors.empty() ? Exit::done : Exit::incomplete;
}

Exit run_agreement(const StagesOptions& options) {
  StagesRun run = reported_run(options, true);
  return run.report({run.study()});
}

Exit run_stages_train(const StagesOptions& options) {
  require_place(options.output, ".safetensors", io::Output::forests);
  const stages::Descriptor descriptor = stages::descriptors_of({options.feature}, {options.area}).front();
  StagesRun run(options, campaign_in(options), true);
  const Exit status = run.status();
  const stages::StageModel model = [&] {
    ProgressLine progress("Training", options.common.quiet);
    return train_model(run.study(), descriptor, stages::search_grid(options.quick), Random(options.common.seed),
                       run.pool, progress.callback());
  }();
  save_model(options.output, model);
  if (options.common.quiet) return status;
  for (const stages::Geometry& geometry : run.study().geometries) {
    if (geometry.labelled.empty()) continue;
    const auto [trees, depth, leaf] = model.forests.at(geometry.name).options;
    print(text("{}: {} trees of depth {} and leaf size {}, from {} of {} specimens\n", geometry.name, trees, depth,
               leaf, geometry.labelled.size(), geometry.all.size()));
  }
  for (const std::string& notice : report::StagesOutcome{run.study()}.notices()) print(text("Note: {}.\n", notice));
  print(text("Wrote {}\n", options.output));
  return status;
}

Exit run_predict(const StagesOptions& options) {
  const stages::StageModel model = stages::load_model(options.model);
  StagesRun run = reported_run(options, false);
  apply_model(model, options.any_sheet, run.study(), run.pool);
  return run.report({.study = run.study(), .model = &model},
                    {{"model", options.model}, {"sha256.model", io::digest_of_file(options.model)}});
}

Exit run_stages_crossval(const StagesOptions& options) {
  const std::vector<stages::Descriptor> descriptors = stages::descriptors_of(options.features, options.areas);
  StagesRun run = reported_run(options, true);
  const stages::CrossValidation scored = [&] {
    ProgressLine progress("Cross-validating", options.common.quiet);
    try {
      return cross_validate(run.study(), descriptors, options.quick, Random(options.common.seed), run.pool,
                            progress.callback());
    } catch (const InputError&) {
      // The specimens that could not be read may be the cause.
      std::ignore = run.status();
      throw;
    }
  }();
  return run.report({.study = run.study(), .cross_validation = &scored});
}

}  // namespace

void define_stages(Command command) {
  const auto options = std::make_shared<StagesOptions>();
  const auto define = [&](const char* name, const char* help, Exit (*run)(const StagesOptions&),
                          const std::function<void(Command&)>& own) {
    Command sub = command.subcommand(name, help);
    sub.required("campaign", options->input, "Folder of specimens named GEOMETRY-REPEAT");
    own(sub);
    add_settings(sub, options->settings);
    options->common.add_to(sub);
    sub.action([options, run, line = sub.recorder()] {
      options->command_line = line;
      return run(*options);
    });
  };
  constexpr const char* kLabelsHelp = "A rater's CSV file, or a folder of them; by default CAMPAIGN/labels";
  define("label", "Write the page on which raters mark the stages", run_label,
         [&](Command& sub) { sub.required("-o,--output", options->output, "The page, such as label.html"); });
  define("agreement", "Show how far the raters agree, and their majority", run_agreement, [&](Command& sub) {
    sub.option("-o,--output", options->output, "Folder for a report");
    sub.list("--labels", options->labels, kLabelsHelp);
  });
  define("train", "Fit a random forest to each geometry's labels", run_stages_train, [&](Command& sub) {
    sub.required("-o,--output", options->output, "The file of forests, such as forests.safetensors");
    sub.list("--labels", options->labels, kLabelsHelp);
    sub.option("--feature", options->feature, "The feature to use, as `stages crossval` names it");
    sub.option("--area", options->area, "The area to use, as `stages crossval` names it");
    sub.flag("--quick", options->quick, "Search a small grid of depth and leaf size");
  });
  define("predict", "Give the three curves of a campaign by trained forests", run_predict, [&](Command& sub) {
    sub.required("-o,--output", options->output, "Folder for the results");
    sub.required("--model", options->model, "The file of forests that `stages train` wrote");
    sub.list("--labels", options->labels, "A rater's CSV file, or a folder of them, to compare with");
    sub.flag("--any-sheet", options->any_sheet,
             "Accept a material or thickness that the forests were not trained on");
  });
  define("crossval", "Rank features and areas, with one specimen left out at a time", run_stages_crossval,
         [&](Command& sub) {
           sub.required("-o,--output", options->output, "Folder for the results");
           sub.list("--labels", options->labels, kLabelsHelp);
           sub.list("--features", options->features, "The features to rank, separated by commas; by default all",
                    true);
           sub.list("--areas", options->areas, "The areas to rank, separated by commas; by default all", true);
           sub.flag("--quick", options->quick, "Search a small grid, and only for the best feature");
         });
}

}  // namespace neckline::cli
