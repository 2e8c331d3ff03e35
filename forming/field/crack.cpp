#include "forming/field/crack.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/thresholds.h"

namespace neckline::forming {
namespace {

Ending ending_at(int last_stage, int stages) {
  if (last_stage < 0 || last_stage >= stages)
    throw InputError(text("its last stage is set to {}, but the stages run from 0 to {}", last_stage, stages - 1));
  return {last_stage, last_stage + 1 < stages, "the crack that was set by hand"};
}

}  // namespace

Ending find_crack(FieldSequence& fields, std::optional<int> last_stage) {
  const io::Recording& recording = fields.recording();
  Ending by_hand = ending_at(last_stage.value_or(fields.last()), recording.stages);
  const std::vector<double>& time = recording.time_s.empty() ? recording.numbers : recording.time_s;
  const auto time_of = [&](int stage) { return time.empty() ? stage : time[stage]; };
  Tracker tracker(fields.measured(0), time_of(0), recording.in_pixels ? kReferencePitchMm : fields.grid().pitch());
  try {
    for (int stage = 1; stage <= by_hand.last_valid_stage; ++stage) {
      const Region false_nodes = tracker.push(fields.measured(stage), time_of(stage));
      if (!false_nodes.empty()) fields.distrust(stage, false_nodes);
    }
  } catch (const InputError&) {
    // After the crack, a stage that cannot be read does no harm.
    if (last_stage || tracker.state() != SheetState::cracked) throw;
  }
  Region all_nodes(fields.measured(0)->major.size());
  std::iota(all_nodes.begin(), all_nodes.end(), 0);
  for (const int stage : tracker.frozen_stages()) fields.distrust(stage, all_nodes);
  Ending found = tracker.ending(last_stage.has_value());
  if (!last_stage || found.blind) return found;
  // The user's stage may be a frozen one.
  by_hand.last_valid_stage = found.last_valid_stage;
  by_hand.resting_from = found.last_valid_stage + 1;
  by_hand.false_places = found.false_places;
  return by_hand;
}

Ending find_crack(const io::History& history, std::optional<int> last_stage) {
  constexpr std::size_t kLastingStages = 4;
  if (last_stage) return ending_at(*last_stage, history.recording.stages);
  const std::span major = history.major;
  const std::vector<double>& time =
      history.recording.time_s.empty() ? history.recording.numbers : history.recording.time_s;
  RecentRate rate;
  for (std::size_t stage = 1; stage < major.size(); ++stage) {
    const double before = major[stage - 1], step = major[stage] - before, duration = time[stage] - time[stage - 1];
    if (stage >= kFirstJudgedStep) {
      // A single false value is not a crack, and neither is the step back from it.
      const auto [lowest, highest] =
          std::ranges::minmax(major.subspan(stage, std::min(kLastingStages, major.size() - stage)));
      const double earlier = major[stage - 2];
      const int last = static_cast<int>(stage) - 1;
      if (rate.jumps(step, duration) && lowest > earlier + step / 2 && before > earlier - kCrackFall)
        return {last, true, "strain jumps"};
      if (highest < std::min(before, earlier) - kCrackFall) return {last, true, "strain falls back"};
    }
    rate.add(step, duration);
  }
  return {history.recording.stages - 1, false, ""};
}

}  // namespace neckline::forming
