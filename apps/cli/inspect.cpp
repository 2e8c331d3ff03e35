#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/common_options.h"
#include "apps/report/json.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "forming/field/strain_path.h"
#include "forming/specimen/campaign.h"
#include "forming/specimen/inspection.h"

namespace neckline::cli {
namespace {

using forming::Inspection;
using report::Json;
using report::rounded;

struct InspectOptions {
  job::CommonOptions common;
  std::string path;
  io::Settings settings;
  bool json = false;
};

Json json_of(const Inspection::Summary& summary) {
  Json json{{"valid_points", summary.valid_points}};
  if (!std::isnan(summary.max_major)) json["max_major"] = rounded(summary.max_major);
  return json;
}

Json json_of(const Inspection& inspection) {
  const io::Recording& recording = inspection.recording;
  Json json{{"input_format", recording.format},
            {"stages", recording.stages},
            {"points", std::max({static_cast<int>(recording.reference.size()), recording.listed_points, 1})}};
  json.update(json_of(inspection.last));
  json.update({{"length_unit", recording.in_pixels ? "px" : "mm"},
               {"point_spacing", rounded(inspection.quality.point_spacing)},
               {"frame_rate_hz", rounded(inspection.quality.frame_rate_hz)},
               {"final_frame_rate_hz", rounded(inspection.quality.final_frame_rate_hz)},
               {"strain_source", recording.strain_source},
               {"lost_share", rounded(inspection.quality.lost_share)},
               {"noise", rounded(inspection.quality.noise)},
               {"cracked", inspection.ending.cracked},
               {"last_valid_stage", inspection.ending.last_valid_stage},
               {"last_valid", json_of(inspection.last_valid)},
               {"smoothing_mm", rounded(inspection.quality.smoothing_mm)},
               {"assumptions", recording.assumptions},
               {"warnings", inspection.quality.warnings}});
  if (!recording.simulation.empty()) json["simulation"] = recording.simulation;
  return json;
}

std::string text_of(const Inspection& inspection) {
  const auto& [quality, recording, ending, start, last, last_valid] = inspection;
  const auto& [spacing, rate, final_rate, lost, noise, smoothing, flaws, warnings] = quality;
  std::string lines =
      text("format      {}{}\nstages      {}{}{}\n", recording.format, recording.simulated ? " (simulated)" : "",
           recording.stages, std::isnan(rate) ? ", without times" : text(", mostly at {:.3g} Hz", rate),
           std::abs(final_rate / rate - 1) > 0.1 ? text(", and {:.3g} Hz at the end", final_rate) : "");
  if (constexpr double kLowLimit = 0.15;
      recording.stages > 1 && start.max_major > forming::kStraightPartFrom * kLowLimit)
    lines += text(
        "start       the first stage after the undeformed one has major strain up to {0:.3f}. This is early enough "
        "for a flat-sheet curve if the limit strain is above {1:.2f}\n",
        start.max_major, start.max_major / forming::kStraightPartFrom);
  if (!recording.reference.empty()) {
    lines += text("points      {}{}, {:.3g} {} apart; {:.2f} % of them are missing in an average stage\n",
                  recording.reference.size(),
                  recording.listed_points > std::ssize(recording.reference)
                      ? text(" of the {} listed", recording.listed_points)
                      : "",
                  spacing, recording.in_pixels ? "px" : "mm", 100 * lost);
  }
  if (!recording.strain_source.empty()) lines += text("strain      {}\n", recording.strain_source);
  if (!std::isnan(noise)) lines += text("noise       {:.5f} in major strain\n", noise);
  lines += ending.cracked
               ? text("crack       after stage {} (counted from 0): {}\n", ending.last_valid_stage, ending.sign)
               : "crack       none seen\n";
  lines += text(
      "last valid  stage {}, with {} point{}{}\n", ending.last_valid_stage, last_valid.valid_points,
      last_valid.valid_points == 1 ? "" : "s",
      std::isnan(last_valid.max_major) ? "" : text(" and true major strain up to {:.3f}", last_valid.max_major));
  for (const std::string& assumption : recording.assumptions) {
    if (assumption != recording.strain_source) lines += text("assumed     {}\n", assumption);
  }
  for (const std::string& warning : warnings) lines += text("warning     {}\n", warning);
  return lines;
}

Exit run(const InspectOptions& options) {
  const io::Settings settings = forming::open_specimen(options.path, options.settings).settings;
  if (!forming::is_one_specimen(options.path, settings) &&
      !forming::survey_folder(options.path, settings, {}).specimens.empty())
    throw UsageError(text("{}: is a campaign. Inspect one of the specimens in it", options.path));
  const Inspection inspection =
      forming::inspect(options.path, settings, ThreadPool::size_for(options.common.threads));
  print(options.json ? report::json_text(json_of(inspection)) : text_of(inspection));
  return Exit::done;
}

}  // namespace

void define_inspect(Command command) {
  const auto options = std::make_shared<InspectOptions>();
  command.required("path", options->path, "A specimen, or one stage's file");
  command.flag("--json", options->json, "Print JSON");
  add_settings(command, options->settings);
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
