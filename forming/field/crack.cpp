#include "forming/field/crack.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/false_strains.h"
#include "forming/field/field_jumps.h"
#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr double kLeastHoleMm2 = 1.2;
constexpr int kLeastHoleNodes = 4;
/// Of major strain in one step, for a crack.
constexpr double kLeastCrackJump = 0.08;

class CrackSearch {
 public:
  CrackSearch(FieldSequence& fields, std::optional<int> last_stage)
      : fields_(fields), seeks_(!last_stage), last_(last_stage.value_or(fields.last())), false_(fields, last_) {}

  Ending run() {
    Fields::Field before = fields_.measured(0);
    const char* sign = nullptr;
    FieldJumpDetector field_jumps;
    field_jumps.jumps(*before, NAN);
    for (stage_ = next_seen(0); stage_ >= 0; sound_ = stage_, stage_ = next_seen(stage_)) {
      const Fields::Field after = fields_.measured(stage_);
      const double duration = time_of(stage_) - time_of(sound_);
      const FalseStrains::Step step{*before, *after, duration, rate() * duration};
      false_.release(*after);
      Image major = after->major - before->major;
      for (const int node : false_.recent_nodes()) major[node] = NAN;
      major = inner_medians(major);
      if (sign = seeks_ ? crack_in(step, major) : nullptr; sign != nullptr) break;

      if (field_jumps.jumps(*after, duration))
        return {.last_valid_stage = sound_,
                .sign = "the whole field jumps, as after a knock on a camera",
                .blind = true};
      false_.take_on(step, [&](int node, double size) { return keeps_on(node, size, duration); });
      const Region nodes = false_.nodes();
      if (!nodes.empty()) fields_.distrust(stage_, nodes);
      // A false value must not hide the next jump.
      for (const int node : nodes) major[node] = NAN;
      if (const int peak = highest_pixel(major); peak >= 0) rates_ = {rates_[1], major[peak] / duration};
      before = after;
    }
    if (sign == nullptr && sound_ < last_) sign = "most points vanish";
    return {.last_valid_stage = sound_,
            .cracked = sign != nullptr,
            .sign = sign == nullptr ? "" : sign,
            .false_places = false_.places_found()};
  }

 private:
  [[nodiscard]] double time_of(int stage) const {
    const std::vector<double>& time = fields_.recording().time_s;
    return time.empty() ? stage : time[stage];
  }
  /// Of major strain at the fastest place, lately.
  [[nodiscard]] double rate() const { return std::max(rates_[0], rates_[1]); }
  [[nodiscard]] double nodes_per_mm() const {
    return 1 / (fields_.recording().in_pixels ? 0.55 : fields_.grid().pitch());
  }

  /// The next stage that keeps at least half of this one's points, or -1.
  [[nodiscard]] int next_seen(int stage) const {
    const int points = fields_.summary(stage).valid_points;
    for (int next = stage + 1; next <= last_; ++next) {
      if (2 * fields_.summary(next).valid_points >= points) return next;
    }
    return -1;
  }

  /// What shows a crack in this step, or null. `major` is its despeckled strain.
  [[nodiscard]] const char* crack_in(const FalseStrains::Step& step, const Image& major) const {
    // The first step may span most of the test.
    if (sound_ == 0) return nullptr;
    if (const int peak = highest_pixel(major); peak >= 0 && jumps(step, major, peak)) {
      const Region site = part_overlapping(parts_above(major, major[peak] / 2), {peak});
      if (is_crack(site) && !(growth_in(site, next_measured(site, stage_)) < mean_over(major, site) / 2))
        return "strain jumps at one place";
    }
    for (const Region& site : new_holes(step)) {
      if (!closes_again(site) && is_crack(site)) return "points vanish where the sheet thins fastest";
    }
    return nullptr;
  }

  [[nodiscard]] bool jumps(const FalseStrains::Step& step, const Image& major, int peak) const {
    constexpr double kSlipReachMm = 7;
    if (major[peak] < std::max(kLeastCrackJump, kJumpFactor * step.expected) ||
        major[peak] < kJumpFactor * stats::median(major.values))
      return false;
    // Points that slip squeeze the sheet beside them as much as they stretch it.
    const Image thinning = false_.thinning_in(step);
    const Region near = disc(thinning, major.spot(peak), kSlipReachMm * nodes_per_mm());
    return std::ranges::none_of(near, [&](int node) { return thinning[node] < -major[peak] / 2; });
  }

  [[nodiscard]] std::vector<Region> new_holes(const FalseStrains::Step& step) const {
    const auto least =
        std::max<std::size_t>(kLeastHoleNodes, std::lround(kLeastHoleMm2 * nodes_per_mm() * nodes_per_mm()));
    Region lost;
    std::ranges::copy_if(step.after.disturbed, std::back_inserter(lost), [&](int node) {
      return std::isnan(step.after.major[node]) && !std::isnan(step.before.major[node]);
    });
    if (lost.size() < least) return {};
    Image marked(step.after.major.width, step.after.major.height, 0);
    for (const int node : lost) marked[node] = 1;
    std::vector<Region> holes = parts_above(marked, 1);
    std::erase_if(holes, [&](const Region& hole) { return hole.size() < least; });
    return holes;
  }

  /// The first stage after that one in which most of `site` has a value, or -1.
  [[nodiscard]] int next_measured(const Region& site, int after) const {
    for (int stage = after + 1; after >= 0 && stage <= last_; ++stage) {
      const Fields::Field field = fields_.measured(stage);
      if (2 * std::ranges::count_if(site, [&](int node) { return !std::isnan(field->major[node]); }) >
          std::ssize(site))
        return stage;
    }
    return -1;
  }

  /// Of major strain since the last sound stage. NaN for stage -1.
  [[nodiscard]] double growth_in(const Region& site, int stage) const {
    return stage < 0 ? NAN : mean_over(fields_.measured(stage)->major - fields_.measured(sound_)->major, site);
  }

  /// Whether its points come back with a strain that the rates before and after the gap explain.
  [[nodiscard]] bool closes_again(const Region& site) const {
    const int back = next_measured(site, stage_), next = next_measured(site, back);
    if (back < 0) return false;
    const double growth = growth_in(site, back);
    const double later_rate = next < 0 ? 0 : (growth_in(site, next) - growth) / (time_of(next) - time_of(back));
    return growth < std::max(kLeastCrackJump,
                             std::max(kJumpFactor * rate(), later_rate) * (time_of(back) - time_of(sound_)));
  }

  [[nodiscard]] bool is_crack(const Region& site) const {
    return sheet_rests_around(site) && thinned_fastest(site);
  }

  [[nodiscard]] bool thinned_fastest(const Region& site) const {
    const auto share_of_peak = [&](const Image& image) {
      const Image robust = despeckled(image);
      return highest_over(robust, with_surroundings(robust, site, 1)) / stats::percentile(robust.values, 100);
    };
    // A wrinkle may outrun the neck for a moment, but not over the whole test.
    return share_of_peak(last_increment(FieldsUntil(fields_, sound_))) >= 0.6 ||
           share_of_peak(fields_.thinning_at(sound_)) >= 0.95;
  }

  /// A cracked sheet carries no load, to the end of the recording.
  [[nodiscard]] bool sheet_rests_around(const Region& site) const {
    constexpr double kReachMm = 5, kMostLaterStrain = 0.005;
    int end = last_;
    while (2 * fields_.summary(end).valid_points < fields_.summary(stage_).valid_points) --end;
    const Image later = fields_.measured(end)->major - fields_.measured(stage_)->major;
    std::vector<float> around;
    for (const int node : with_surroundings(later, site, static_cast<int>(std::ceil(kReachMm * nodes_per_mm()))))
      around.push_back(later[node]);
    return !(stats::median(std::move(around)) > kMostLaterStrain);
  }

  /// Whether a sudden thinning is the sheet's own: a neck or a moving band keeps on in the next step.
  [[nodiscard]] bool keeps_on(int node, double size, double duration) const {
    constexpr double kMostMoveMm = 4;
    const int next = next_seen(stage_);
    if (next < 0 || std::isnan(fields_.measured(next)->major[node])) return thinned_fastest({node});
    const Image step = median_filter(fields_.measured(next)->thinning() - fields_.measured(stage_)->thinning());
    const Region near = disc(step, step.spot(node), kMostMoveMm * nodes_per_mm());
    return step[node] > -size / 2 &&
           highest_over(step, near) / (time_of(next) - time_of(stage_)) > size / duration / 3;
  }

  FieldSequence& fields_;
  bool seeks_;
  int last_;
  /// The step that is being judged.
  int sound_ = 0, stage_ = 0;
  FalseStrains false_;
  std::array<double, 2> rates_{};
};

}  // namespace

Ending ending_at(int last_stage, int stages) {
  if (last_stage < 0 || last_stage >= stages)
    throw InputError(text("its last stage is set to {}, but the stages run from 0 to {}", last_stage, stages - 1));
  return {last_stage, last_stage + 1 < stages, "the crack that was set by hand"};
}

Ending find_crack(FieldSequence& fields, std::optional<int> last_stage) {
  if (!last_stage) return CrackSearch(fields, last_stage).run();
  Ending ending = ending_at(*last_stage, fields.recording().stages);
  const Ending found = CrackSearch(fields, last_stage).run();
  ending.false_places = found.false_places;
  return found.blind ? found : ending;
}

}  // namespace neckline::forming
