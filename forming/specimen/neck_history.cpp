#include "forming/specimen/neck_history.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/specimen/thinning_rates.h"
#include "stats/summary.h"

namespace neckline::forming {

Ending find_crack(const io::History& history) {
  // A crack is a step of major strain this large, and this many times as fast as those before it; or such a fall.
  constexpr double kLeastCrackStep = 0.08, kCrackSpeedUp = 4, kLeastFall = 0.03;
  const std::vector<double>& major = history.major;
  const std::vector<double>& time =
      history.recording.time_s.empty() ? history.recording.numbers : history.recording.time_s;
  const auto rate_into = [&](std::size_t stage) {
    return (major[stage] - major[stage - 1]) / (time[stage] - time[stage - 1]);
  };
  // The first steps may span most of the test.
  for (std::size_t stage = 3; stage < major.size(); ++stage) {
    const auto [lowest, highest] =
        std::minmax_element(major.begin() + static_cast<std::ptrdiff_t>(stage),
                            major.begin() + static_cast<std::ptrdiff_t>(std::min(stage + 4, major.size())));
    const double before = major[stage - 1], step = major[stage] - before;
    const int last = static_cast<int>(stage) - 1;
    if (step >= kLeastCrackStep &&
        rate_into(stage) > kCrackSpeedUp * std::max(rate_into(stage - 1), rate_into(stage - 2)) &&
        *lowest > major[stage - 2] + step / 2 && before > major[stage - 2] - kLeastFall)
      return {last, true, "strain jumps"};
    // A single false value that goes away again is no crack either.
    if (*highest < std::min(before, major[stage - 2]) - kLeastFall) return {last, true, "strain falls back"};
  }
  return {history.recording.stages - 1, false, ""};
}

NeckHistory::NeckHistory(const io::History& history, const io::Settings& settings)
    : ending(settings.last_stage ? ending_at(*settings.last_stage, history.recording.stages) : find_crack(history)),
      core_path{history.major, history.minor},
      assumptions(history.recording.assumptions) {
  require_stages(ending);
  core_path.major.resize(ending.last_valid_stage + 1);
  core_path.minor.resize(core_path.major.size());
  set_clocks(history.recording, settings, core_path.major, {}, assumptions);

  const ThinningRates rates(*this, core_path, final_span(kWindowMm).first);
  const int steps = rates.jumping_steps();
  if (steps == 0) return;
  const int last_steady = static_cast<int>(rates.stage.end()[-steps]);
  jumping_stages_ = ending.last_valid_stage - last_steady;
  assumptions.push_back(text("the strain jumps after stage {}, so the methods read no further", last_steady));
  // There the crack had begun, and the strain is no fracture limit.
  if (ending.cracked && !settings.last_stage) *this = steady_part();
}

NeckHistory NeckHistory::without_last(int stages) const {
  NeckHistory shorter = *this;
  const int count = (shorter.ending.last_valid_stage -= stages) + 1;
  shorter.keep_stages(count);
  shorter.core_path.major.resize(count);
  shorter.core_path.minor.resize(count);
  shorter.strain_clock = stats::isotonic(shorter.core_path.major);
  shorter.jumping_stages_ = 0;
  return shorter;
}

}  // namespace neckline::forming
