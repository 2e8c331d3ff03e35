#pragma once

#include <map>
#include <optional>
#include <string>

#include "forming/field/field_sequence.h"
#include "forming/neck/depth.h"
#include "forming/neck/flanks.h"

namespace neckline::forming {

/// When local necking begins in a simulated test, by `OnsetRule`.
struct TrueOnset {
  static constexpr double kNeverMm = 1e6;
  /// An onset with less travel than this before the end is too close to the end to be scored.
  static constexpr double kClearLeadMm = 0.15;

  /// False if the rule is not met by the end, or if what meets it is not a neck.
  bool necked = false;
  Criterion decided_by = Criterion::flanks;
  /// At the onset. If the sheet cracks before it, at the last moment before the crack.
  double travel_mm = 0, major = 0, minor = 0;
  /// Travel from then to the last stage before the crack or the stop.
  double lead_mm = 0;
  /// Travel from then until the flanks stop thinning; longer than any test if they never do.
  double to_rest_mm = kNeverMm;
  /// The core, undeformed.
  double x_mm = 0, y_mm = 0;

  /// An onset very close to the end counts neither for nor against a method.
  [[nodiscard]] bool scored() const { return !necked || lead_mm >= kClearLeadMm; }
  /// For a recording whose last valid stage is at this travel.
  void end_at(double last_travel_mm, TestEnd end);
};

/// The travel between the fields on which the truth is taken.
inline constexpr double kTruthStepMm = 0.025;

/// Looks at a solver's surface through a camera of the reference spacing, without noise.
class TruthFinder {
 public:
  explicit TruthFinder(const std::shared_ptr<const io::StageSource>& surface);

  /// From now on, answers for the core at this undeformed place instead of for the fastest one.
  void move_core_to(const std::array<double, 3>& place_mm);

  /// The sheet's own rule.
  [[nodiscard]] const OnsetRule& rule() const { return rule_; }
  /// Throws `NumericError` if the onset lies before the stages that were kept.
  [[nodiscard]] TrueOnset find(const OnsetRule& rule) const;
  [[nodiscard]] TrueOnset find() const { return find(rule_); }
  [[nodiscard]] Crossing crossing(const OnsetRule& rule) const;
  /// The core's major strain.
  [[nodiscard]] double major_at(double travel_mm) const;

 private:
  FieldSequence fields_;
  OnsetRule rule_;
  Neck neck_;
};

/// Adds the true onset to a solver's surface, unless it has one by the current rule. Any other recording is
/// returned unchanged.
std::shared_ptr<const io::StageSource> with_true_onset(std::shared_ptr<const io::StageSource> source);

/// These convert to and from `io::Recording::simulation`. A true onset by another rule is ignored.
void store_truth(const TrueOnset& truth, std::map<std::string, double>& simulation);
std::optional<TrueOnset> stored_truth(const std::map<std::string, double>& simulation);
inline std::optional<TrueOnset> stored_truth(const io::Recording& recording) {
  return stored_truth(recording.simulation);
}

}  // namespace neckline::forming
