#pragma once

// Every method against the true onset of simulated tests, each seen through several cameras.

#include <array>

#include "forming/flc/evaluation.h"
#include "forming/sim/mishap.h"
#include "forming/sim/true_onset.h"
#include "forming/sim/virtual_dic.h"

namespace neckline::forming {

/// `varied` is drawn at random, and `stopped` is the same with the test stopped before its onset. `reference` is
/// the default `Camera`. The rest differ from it in one thing: other noise, three times the noise, 10 Hz, twice the
/// spacing. `very_noisy` has 5 µm of noise, at a rate drawn from 10 to 100 Hz.
enum class View : std::uint8_t { varied, stopped, reference, repeated, noisy, slow, coarse, very_noisy };
inline constexpr auto kViewNames =
    std::to_array({"varied", "stopped", "reference", "repeated", "noisy", "slow", "coarse", "very_noisy"});

/// The definition of the onset, changed in one thing each. Distances grow with thick sheet, as the usual ones do.
inline constexpr auto kOtherRules = std::to_array(
    {OnsetRule{.near_mm = 1.5, .far_mm = 2.5}, OnsetRule{.near_mm = 3, .far_mm = 4}, OnsetRule{.ratio = 0.5},
     OnsetRule{.ratio = 0.2}, OnsetRule{.depth_percent = 4}, OnsetRule{.depth_percent = 8}});

struct Trial {
  struct Answer {
    Status status;
    double major, uncertainty;
    std::string reason;
    double depth_percent = NAN;
  };
  struct Seen {
    TrueOnset truth;
    Camera camera;
    std::map<std::string, Answer> answers;
  };

  std::string name;
  std::map<std::string, double> simulation;
  std::array<Seen, kViewNames.size()> views;
  /// The major limit by each of `kOtherRules`; NaN without a neck.
  std::array<double, kOtherRules.size()> other_truths{};
  /// When `Follower` signals, on the reference camera. NaN if it does not before the crack.
  struct Signal {
    /// The true core's major strain then, less the true limit.
    double delay = NAN;
    /// The travel that is left to the last stage before the crack.
    double left_mm = NAN;
  };
  std::optional<Signal> signal;

  /// The random camera's recording with mishaps, by the default method. A number is a necking or a fracture limit,
  /// and NaN if there is neither.
  struct Damaged {
    std::vector<Mishap> mishaps;
    double number, clean_number;
    std::string reason;
    /// The limit that `Follower` gives; NaN if it gives none, or was not asked.
    double live_number = NAN;
  };
  std::vector<Damaged> damaged;

  /// The history of one point at the true core, in the whole test as the random camera sees it, by each method that
  /// can read one. `far_answers` are for points far from the neck, by the default for histories.
  Seen history;
  std::vector<Answer> far_answers;

  [[nodiscard]] const Seen& seen(View view) const { return views.at(static_cast<std::size_t>(view)); }
};

Trial run_trial(std::string name, const std::shared_ptr<const io::StageSource>& stored, const Models& models,
                const EvaluationOptions& options, bool also_live, Random random);

/// A limit that lies further off, in major strain, counts as wrong.
inline constexpr double kMostError = 0.03;

/// In major strain.
struct TruthScore {
  int scored = 0, necks = 0;
  /// True necks that the method found, and its errors on those. The scatter is the mean distance from its own bias.
  int found = 0, too_high = 0;
  double mean_distance = NAN, largest = NAN, bias = NAN, scatter = NAN;
  /// The share of them that lie within twice the stated uncertainty.
  double covered = NAN, mean_uncertainty = NAN;
  /// The median of the necks at its limits.
  double depth_percent = NAN;
  /// True necks that it called `no_neck` or `invalid`, and necks that it saw where there is none.
  int missed = 0, invalid = 0, false_necks = 0;
};

TruthScore truth_score(const std::vector<std::pair<TrueOnset, Trial::Answer>>& cases);
TruthScore truth_score(const std::vector<Trial>& trials, const std::string& method, View view);

TruthScore history_score(const std::vector<Trial>& trials, const std::string& method);

/// The mean change of the major limit from `View::reference`, over the true necks that both views date.
double drift(const std::vector<Trial>& trials, const std::string& method, View view);

}  // namespace neckline::forming
