#include "forming/specimen/neck_history.h"

#include "engine/base/text.h"
#include "forming/specimen/thinning_rates.h"
#include "stats/summary.h"

namespace neckline::forming {

NeckHistory::NeckHistory(const io::History& history, const io::Settings& settings)
    : ending(find_crack(history, settings.last_stage)),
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
  assumptions.push_back(
      text("the strain jumps after stage {}, so the methods ignore the later stages", last_steady));
  // The crack had begun in the stages that jump, so their strain is not a fracture limit.
  if (ending.cracked && !settings.last_stage) *this = steady_part();
}

NeckHistory NeckHistory::without_last(int stages) const {
  NeckHistory shorter = *this;
  const int count = (shorter.ending.last_valid_stage -= stages) + 1;
  shorter.keep_stages(count);
  shorter.core_path.major.resize(count);
  shorter.core_path.minor.resize(count);
  shorter.monotone_major = stats::isotonic(shorter.core_path.major);
  shorter.jumping_stages_ = 0;
  return shorter;
}

}  // namespace neckline::forming
