#include "forming/study/scoring.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/study/training.h"
#include "io/open_source.h"
#include "nn/dice.h"
#include "stats/summary.h"

namespace neckline::forming {

DiceScore dice_score(const Campaign& campaign, const std::string& method, const LoadedModel& model) {
  std::vector<double> foreground, background;
  for (const SpecimenEntry& entry : campaign.specimens) {
    const Examples examples =
        examples_for(method, io::open_source(entry.path, campaign.settings), campaign.settings, 1, Random(0));
    for (const nn::Example& example : examples) {
      if (!example.necked) continue;
      nn::Overlap overlap;
      overlap.add(nn::predict(model.network, {&example.frame, 1}).front().probability, example.mask);
      foreground.push_back(overlap.foreground_dice());
      background.push_back(overlap.background_dice());
    }
  }
  return {stats::mean(foreground), stats::mean(background), static_cast<int>(foreground.size())};
}

TruthScore truth_score(const std::vector<SpecimenResult>& results, const std::string& method) {
  std::vector<std::pair<TrueOnset, Trial::Answer>> cases;
  for (const SpecimenResult& result : results) {
    const Onset& onset = result.methods.at(method);
    if (const auto truth = stored_truth(result.simulation))
      cases.emplace_back(*truth, Trial::Answer{onset.status, onset.limit.major, onset.uncertainty});
  }
  return truth_score(cases);
}

std::string material_of(const Campaign& campaign) {
  if (campaign.settings.material) return *campaign.settings.material;
  const SpecimenEntry& first = campaign.specimens.front();
  std::string material = first.material.empty()
                             ? io::open_source(first.path, campaign.settings)->recording().material
                             : first.material;
  if (material.empty()) {
    throw InputError(
        text("{}: its material is unknown; name it in {}", first.path.parent_path().string(), io::kSettingsFile));
  }
  return material;
}

}  // namespace neckline::forming
