#pragma once

#include <string>
#include <vector>

#include "forming/study/calibration.h"
#include "forming/study/validation.h"

namespace neckline::forming {

/// Dice's coefficient per frame, averaged over the frames that are labelled as necked.
struct DiceScore {
  double foreground = NAN, background = NAN;
  int frames = 0;
};

/// Against the masks that `method` trains on, on frames as they are, without augmentation.
DiceScore dice_score(const Campaign& campaign, const std::string& method, const LoadedModel& model);

/// Two models side by side on held-out specimens that neck: by Dice's coefficient for `paper`, and for `network` by
/// the distance from the true limit.
struct Improvement {
  struct Row {
    std::string name;
    /// NaN where a model dates no neck.
    double before, after;
  };

  bool higher_is_better = true;
  std::vector<Row> rows;

  /// Over the specimens that both have scored.
  [[nodiscard]] Row mean() const;
  [[nodiscard]] bool gains(const Row& row) const;
  [[nodiscard]] int gaining() const;
  /// In the mean, and on most specimens.
  [[nodiscard]] bool is_better() const;
};

Improvement improvement_of(const LoadedModel& before, const LoadedModel& after, const std::string& method,
                           const std::vector<HeldOut>& specimens);

/// Of those results that are simulated.
TruthScore truth_score(const std::vector<SpecimenResult>& results, const std::string& method);

/// As campaign.toml, the first specimen's file or its name gives it.
std::string material_of(const Campaign& campaign);

}  // namespace neckline::forming
