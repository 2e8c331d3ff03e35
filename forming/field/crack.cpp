#include "forming/field/crack.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kLeastHoleMm2 = 1.2;
constexpr int kLeastHoleNodes = 4;
/// A hole counts where thinning had reached this share of its peak.
constexpr double kThinShare = 0.75;
/// A cracked sheet carries no load, so its median strain grows by less than this afterwards.
constexpr double kMostLaterStrain = 0.01;

class CrackSearch {
 public:
  explicit CrackSearch(const FieldSequence& fields) : fields_(fields) {}

  Ending run() {
    int sound = 0;
    for (int stage = next_seen(0); stage >= 0; stage = next_seen(stage)) {
      if (jumps(sound, stage)) return {sound, true, "strain jumps at one place"};
      if (opens_hole(sound, stage)) return {sound, true, "points vanish where the sheet is thinnest"};
      sound = stage;
    }
    if (sound == fields_.last()) return {sound, false, ""};
    return {sound, true, "most points vanish"};
  }

 private:
  /// The next stage that keeps at least half of this one's points, or -1.
  [[nodiscard]] int next_seen(int stage) const {
    const int points = fields_.summary(stage).valid_points;
    for (int next = stage + 1; next <= fields_.last(); ++next) {
      if (2 * fields_.summary(next).valid_points >= points) return next;
    }
    return -1;
  }

  bool jumps(int before, int stage) {
    const Image step = without_rim(median_filter(fields_.measured(stage)->major - fields_.measured(before)->major));
    const int peak = highest_pixel(step);
    if (peak < 0) return false;
    const std::vector<double>& time = fields_.recording().time_s;
    const double duration = time.empty() ? stage - before : time[stage] - time[before];
    const double expected = std::max(recent_rates_[0], recent_rates_[1]) * duration;
    recent_rates_ = {recent_rates_[1], step[peak] / duration};
    // The first step may span most of the test.
    if (before == 0 || step[peak] < kLeastJump || step[peak] < kJumpFactor * expected ||
        step[peak] < kJumpFactor * stats::median(step.values)) {
      return false;
    }
    const int next = next_seen(stage);
    if (next < 0) return true;
    const float later = median_filter(fields_.measured(next)->major - fields_.measured(before)->major)[peak];
    const bool lasts = std::isnan(later) || later > step[peak] / 2;
    // A false value that went away must not hide the next jump.
    if (!lasts) recent_rates_[1] = recent_rates_[0];
    return lasts;
  }

  [[nodiscard]] bool opens_hole(int before, int stage) const {
    const FieldSequence::Field now = fields_.measured(stage);
    const double pitch = fields_.grid().pitch();
    const double least_nodes =
        std::max<double>(kLeastHoleNodes, fields_.recording().in_pixels ? 0 : kLeastHoleMm2 / (pitch * pitch));
    if (static_cast<double>(now->disturbed.size()) < least_nodes) return false;

    const Image thinning = fields_.measured(before)->thinning();
    Image lost(thinning.width, thinning.height, 0);
    for (const int node : now->disturbed)
      lost[node] = std::isnan(now->major[node]) && !std::isnan(thinning[node]) ? 1 : 0;
    const auto is_large = [&](const Region& part) { return static_cast<double>(part.size()) >= least_nodes; };
    if (std::ranges::none_of(parts_above(lost, 1), is_large)) return false;

    // Only what stays lost, and lies where the sheet is thinnest, counts.
    const Image robust = without_rim(median_filter(thinning));
    const int peak = highest_pixel(robust);
    if (peak < 0) return false;
    for (int later = stage; later <= std::min(stage + FieldSequence::kLongestGap, fields_.last()); ++later) {
      const FieldSequence::Field field = fields_.measured(later);
      for (const int node : now->disturbed) {
        if (!std::isnan(field->major[node]) || thinning[node] < kThinShare * robust[peak]) lost[node] = 0;
      }
    }
    return std::ranges::any_of(parts_above(lost, 1), is_large) && !goes_on_straining(stage);
  }

  [[nodiscard]] bool goes_on_straining(int stage) const {
    int last = fields_.last();
    while (2 * fields_.summary(last).valid_points < fields_.summary(stage).valid_points) --last;
    return stats::median((fields_.measured(last)->major - fields_.measured(stage)->major).values) >
           kMostLaterStrain;
  }

  const FieldSequence& fields_;
  std::array<double, 2> recent_rates_{};
};

}  // namespace

Ending ending_at(int last_stage, int stages) {
  if (last_stage < 0 || last_stage >= stages)
    throw InputError(text("its last stage is set to {}, but the stages run from 0 to {}", last_stage, stages - 1));
  return {last_stage, last_stage + 1 < stages, "the crack that was set by hand"};
}

Ending find_crack(const FieldSequence& fields) { return CrackSearch(fields).run(); }

}  // namespace neckline::forming
