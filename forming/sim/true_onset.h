#pragma once

#include <map>
#include <optional>
#include <string>

#include "forming/field/field_sequence.h"
#include "forming/neck/core.h"

namespace neckline::forming {

/// When local necking begins in a simulated test, by `OnsetRule`.
struct TrueOnset {
  /// False if the recording ends first, or less than 0.05 mm of travel later.
  bool necked = false;
  /// At the onset. If the sheet cracks before it, at the last moment before the crack.
  double travel_mm = 0, major = 0, minor = 0;
  /// Travel from then to the last stage before the crack or the stop.
  double lead_mm = 0;
  /// The core, undeformed.
  double x_mm = 0, y_mm = 0;

  /// A neck that leads the end by 0.05 to 0.15 mm is too close a call to count for or against a method.
  [[nodiscard]] bool scored() const { return !necked || lead_mm >= 0.15; }
  /// For a recording whose last sound stage is at this travel.
  void end_at(double last_travel_mm);
};

/// The travel between the fields on which the truth is taken.
inline constexpr double kTruthStepMm = 0.025;

/// Looks at a solver's surface through a camera of the reference spacing, without noise.
class TruthFinder {
 public:
  explicit TruthFinder(const std::shared_ptr<const io::StageSource>& surface);

  /// From now on, answers for the core at this undeformed place instead of for the fastest one.
  void move_core_to(const std::array<double, 3>& place_mm);

  [[nodiscard]] TrueOnset find(const OnsetRule& rule = {}) const;
  /// The flank ratio at a stage; stages are `kTruthStepMm` apart, and end with the last before the crack.
  [[nodiscard]] double ratio_at(int stage, const OnsetRule& rule = {}) const;
  [[nodiscard]] int last() const { return fields_.last(); }

 private:
  FieldSequence fields_;
  double thickness_mm_;
  Image increment_;
  NeckCore core_;
};

/// To and from `io::Recording::simulation`.
void store_truth(const TrueOnset& truth, std::map<std::string, double>& simulation);
std::optional<TrueOnset> stored_truth(const std::map<std::string, double>& simulation);
inline std::optional<TrueOnset> stored_truth(const io::Recording& recording) {
  return stored_truth(recording.simulation);
}

}  // namespace neckline::forming
