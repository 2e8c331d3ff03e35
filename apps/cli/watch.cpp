#include <thread>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/job/workers.h"
#include "apps/report/json.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/methods/network/follower.h"
#include "io/stage_feed.h"

namespace neckline::cli {
namespace {

using report::Json;
using report::rounded;

struct WatchOptions {
  job::CommonOptions common;
  std::string folder;
  io::Settings settings;
  job::MethodOptions methods{.methods = {forming::kNetwork}};
  double idle_s = 30;
  bool until_neck = false;
};

void print_line(const Json& json) { print(json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'); }

Json line_of(const io::StageFeed::Arrival& arrival, const forming::LiveState& state) {
  constexpr std::array kPhases{"tracking", "blind", "necked", "cracked"};
  const bool necked = state.neck_stage >= 0;
  Json json{{"stage", state.stage},
            {"file", arrival.file.filename().string()},
            {"time", rounded(arrival.time_s)},
            {"state", kPhases.at(static_cast<std::size_t>(state.phase))},
            {"major", rounded(state.major)},
            {"minor", rounded(state.minor)},
            {"x", rounded(state.core_mm[0])},
            {"y", rounded(state.core_mm[1])},
            {"score", rounded(state.score)},
            {"necked", necked}};
  if (necked)
    json["onset"] = {{"signal_stage", state.neck_stage},
                     {"major", rounded(state.onset_major)},
                     {"minor", rounded(state.onset_minor)}};
  return json;
}

Exit run(const WatchOptions& options) {
  if (!(options.idle_s > 0)) throw UsageError("--idle must be more than 0 seconds");
  const io::Settings settings = forming::open_specimen(options.folder, options.settings).settings;
  if (!settings.thickness_mm) throw UsageError("the sheet's thickness is not known; give --thickness");
  const job::Workers workers(options.common, options.methods, 1);
  io::StageFeed feed(options.folder, settings);
  std::optional<forming::Follower> test;
  Exit status = Exit::done;
  for (bool final = false;;) {
    const std::optional<io::StageFeed::Arrival> arrival = feed.next(final);
    if (!arrival) {
      if (final) return status;
      final = feed.idle_seconds() > options.idle_s;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    } else if (arrival->left_out) {
      if (!options.common.quiet)
        complain(text("{} and the files named like it are not stages, and are left out",
                      arrival->file.filename().string()));
    } else if (!arrival->error.empty()) {
      print_line({{"file", arrival->file.filename().string()}, {"error", arrival->error}});
      status = Exit::incomplete;
    } else if (!test) {
      if (feed.recording().in_pixels)
        throw InputError("its lengths are in pixels; give the scale with --mm-per-px");
      test.emplace(*workers.models.front().network, feed.recording().reference, *settings.thickness_mm,
                   arrival->stage, arrival->time_s);
      print_line(line_of(*arrival, test->state()));
    } else {
      const forming::LiveState& state = test->push(arrival->stage, arrival->time_s);
      print_line(line_of(*arrival, state));
      if (options.until_neck && state.neck_stage >= 0) return status;
    }
  }
}

}  // namespace

void define_watch(Command command) {
  const auto options = std::make_shared<WatchOptions>();
  command.required("folder", options->folder, "Where the DIC system writes one text file per stage");
  command.option("--idle", options->idle_s,
                 "End after this many seconds without a new stage, also before the first stage");
  command.flag("--until-neck", options->until_neck, "End as soon as the neck is seen");
  command.list("--model", options->methods.models, "A model to use instead of the shipped one");
  add_settings(command, options->settings);
  options->common.add_to(command);
  command.action([options] { return run(*options); });
}

}  // namespace neckline::cli
