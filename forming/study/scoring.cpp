#include "forming/study/scoring.h"

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/study/training.h"
#include "io/open_source.h"
#include "nn/dice.h"
#include "stats/summary.h"

namespace neckline::forming {

namespace {

DiceScore dice_on(const std::vector<HeldOut>& specimens, const std::string& method, const LoadedModel& model) {
  std::vector<double> foreground, background;
  for (const auto& [name, path, settings] : specimens) {
    for (const nn::Example& example :
         examples_for(method, model.variant, io::open_source(path, settings), settings, 1, Random(0))) {
      if (!example.necked) continue;
      nn::Overlap overlap;
      overlap.add(nn::predict(model.network, {&example.frame, 1}).front().probability, example.mask);
      foreground.push_back(overlap.foreground_dice());
      background.push_back(overlap.background_dice());
    }
  }
  return {stats::mean(foreground), stats::mean(background), static_cast<int>(foreground.size())};
}

double held_out_score(const HeldOut& specimen, const std::string& method, const LoadedModel& model, Random random) {
  if (method == kPaper) return dice_on({specimen}, method, model).foreground;
  std::vector<double> distances = onset_errors(model, specimen, random);
  for (double& distance : distances) distance = std::abs(distance);
  return stats::mean(distances);
}

}  // namespace

DiceScore dice_score(const Campaign& campaign, const std::string& method, const LoadedModel& model) {
  std::vector<HeldOut> specimens;
  specimens.reserve(campaign.specimens.size());
  for (const SpecimenEntry& entry : campaign.specimens)
    specimens.push_back({entry.name, entry.path, campaign.settings.of_specimen(entry.name)});
  return dice_on(specimens, method, model);
}

Improvement improvement_of(const LoadedModel& before, const LoadedModel& after, const std::string& method,
                           const std::vector<HeldOut>& specimens) {
  Improvement improvement{.higher_is_better = method == kPaper};
  for (std::size_t item = 0; item < specimens.size(); ++item) {
    const Improvement::Row row{specimens[item].name, held_out_score(specimens[item], method, before, Random(item)),
                               held_out_score(specimens[item], method, after, Random(item))};
    // A neck that only one of them dates is kept, so that a model cannot gain by refusing.
    if (!std::isnan(row.before) || !std::isnan(row.after)) improvement.rows.push_back(row);
  }
  return improvement;
}

Improvement::Row Improvement::mean() const {
  std::vector<double> befores, afters;
  for (const Row& row : rows) {
    if (std::isnan(row.before + row.after)) continue;
    befores.push_back(row.before);
    afters.push_back(row.after);
  }
  return {"mean", stats::mean(befores), stats::mean(afters)};
}

bool Improvement::gains(const Row& row) const {
  return !std::isnan(row.after) && !(higher_is_better ? row.after <= row.before : row.after >= row.before);
}

int Improvement::gaining() const {
  return static_cast<int>(std::ranges::count_if(rows, [this](const Row& row) { return gains(row); }));
}

bool Improvement::is_better() const { return gains(mean()) && 2 * gaining() > std::ssize(rows); }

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
