#pragma once

// Decides stage by stage which points are trusted, and whether the sheet has cracked. It uses no later stage, so a
// test in progress runs it, and a stored test replays it.
//
// A crack shows as points that vanish, or as strain that jumps. So do glare, flaked paint and false matches. Three
// facts tell them apart: a sheet cracks where it thins fastest, a crack does not close again, and a cracked sheet
// carries no load, so that the sheet around the crack stops straining. Any one stage may be false, so it takes two
// stages to prove a crack, and two to disprove it.

#include <cstdint>
#include <optional>
#include <string>

#include "forming/field/fields.h"
#include "forming/field/holes.h"
#include "forming/field/mismatch_tracker.h"

namespace neckline::forming {

struct Ending {
  int last_valid_stage = 0;
  /// Whether the crack follows the last valid stage.
  bool cracked = false;
  /// What showed the crack.
  std::string sign;
  /// True if the valid stages end because the neck is no longer measured, while the test goes on.
  bool blind = false;
  /// The number of places where strain jumped without a crack. They were left out.
  int false_places = 0;
  /// Whether a test that ends `blind` goes on to crack.
  bool cracks_later = false;
  /// The nodes of the crack, if they are known, and the stage from which the sheet around them rests.
  Region site;
  int resting_from = 0;
};

enum class SheetState : std::uint8_t {
  whole,
  /// Most points are missing from this stage, or it only repeats the stage before.
  unseen,
  /// The whole field has jumped, as when a knock changes the calibration. All later strains are false.
  displaced,
  /// The sheet around a possible crack has stopped straining. This is taken back if it strains again.
  cracked
};

/// How fast a strain has grown in the last two steps.
class RecentRate {
 public:
  void add(double step, double duration);
  /// Infinite until it has had enough steps.
  [[nodiscard]] double value() const;
  /// Whether this step is too large and too sudden for a sheet without a crack.
  [[nodiscard]] bool jumps(double step, double duration) const;

 private:
  std::array<double, 2> rates_{};
  int steps_ = 0;
};

class Tracker {
 public:
  /// `time` may be in any unit.
  Tracker(Fields::Field first, double time, double pitch_mm);

  /// Takes each further stage in turn, and returns the nodes whose strain is false in it, in rising order.
  Region push(const Fields::Field& field, double time);
  [[nodiscard]] SheetState state() const;
  /// The stages that repeated an earlier one while the test went on. Only the stage after them shows that.
  [[nodiscard]] const std::vector<int>& frozen_stages() const { return frozen_stages_; }
  /// The ending if the recording stops here. A possible crack then counts as a crack, unless it was disproved or
  /// the caller knows that the sheet has not cracked.
  [[nodiscard]] Ending ending(bool known_whole = false) const;

 private:
  struct Moment {
    Fields::Field field;
    double time;
  };
  struct PossibleCrack {
    /// Its site is empty if most points have vanished.
    Ending ending;
    Region around;
    /// The stage before the sign, and the first stage that showed it.
    Moment before, first;
    /// The rate of the fastest place before the crack: in the last steps, and over a longer span with less noise.
    double recent_rate, steady_rate;
    /// The site's major strain since `before`, once it is measured.
    double opening;
    /// For how many stages in a row the sheet has looked whole or has strained on, and for how many it has rested.
    int contrary_stages = 0, resting_stages = 0;
    bool proved = false;
  };
  /// The thinning of the trusted nodes.
  struct Thinning {
    Image image;
    double time;
  };
  /// The growth of the field's median strains.
  struct MedianStep {
    double major = 0, minor = 0, duration = 1;
  };

  /// Tells frozen stages from a pause, by the stage that follows them.
  void judge_repeats(const Moment& now);
  /// Updates `crack` with this stage, and returns whether it is still possible.
  static bool follow(PossibleCrack& crack, const Moment& now);
  /// Whether the site's points are back, with a strain that a whole sheet can have.
  static bool looks_whole(PossibleCrack& crack, const Moment& now);
  void suspect(Hole site, double opening, const char* sign, const Moment& now);
  /// `major` is the step's strain without single outliers.
  void find_possible_cracks(const Step& step, const Image& major, const Moment& now);
  [[nodiscard]] bool thinned_fastest(const Region& site) const;
  /// Sets `displaced_` if the whole field jumps, and takes that back if the next step is as fast.
  void follow_whole_field(const Step& step);
  /// Whether the sheet has thinned by `kFinalThinning` anywhere. Before that, the press may not even have started.
  [[nodiscard]] bool under_way() const { return newer_.time > older_.time; }
  void note_thinning(const Moment& now, const Region& false_nodes);

  double pitch_mm_;
  int stage_ = 0, last_seen_ = 0;
  /// The later stages that only repeat `last_seen_`, and the time of the last of them.
  std::vector<int> repeats_;
  double repeated_until_ = 0;
  std::vector<int> frozen_stages_;
  Moment before_;
  Holes holes_;
  MismatchTracker mismatches_;
  std::vector<PossibleCrack> cracks_;
  RecentRate peak_rate_;
  MedianStep median_step_;
  /// How far the median step of minor strain has lately differed from the step before it.
  double median_noise_ = 0;
  std::optional<Ending> displaced_;
  /// The field's jump over the duration of its step. NaN after the next step.
  double jump_rate_ = NAN;
  /// Now, and at two earlier stages between which the peak thinning grew by `kFinalThinning`.
  Thinning latest_, newer_, older_;
};

}  // namespace neckline::forming
