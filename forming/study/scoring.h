#pragma once

#include <string>
#include <vector>

#include "forming/study/validation.h"

namespace neckline::forming {

/// Dice's coefficient per frame, averaged over the frames that are labelled as necked.
struct DiceScore {
  double foreground = NAN, background = NAN;
  int frames = 0;
};

/// Against the masks that `method` trains on, on frames as they are, without augmentation.
DiceScore dice_score(const Campaign& campaign, const std::string& method, const LoadedModel& model);

/// Of those results that are simulated.
TruthScore truth_score(const std::vector<SpecimenResult>& results, const std::string& method);

/// As campaign.toml, the first specimen's file or its name gives it.
std::string material_of(const Campaign& campaign);

}  // namespace neckline::forming
