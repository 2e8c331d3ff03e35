#include "forming/stages/stage_model.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::stages {
namespace {

/// The features are absolute strains, so on another sheet a forest would see false failures, or miss real ones.
void require_same_sheet(const StageModel& model, const forming::SpecimenResult& result) {
  const auto refusal = [&](const auto& own, const auto& learnt) {
    return InputError(
        text("{} is a sheet of {}, but the forests were trained on {}. Give --any-sheet to use them anyway",
             result.entry.name, own, learnt));
  };
  if (!model.material.empty() && !result.material.empty() &&
      lower_case(model.material) != lower_case(result.material))
    throw refusal(result.material, model.material);
  constexpr double kRollingTolerance = 0.1;
  if (std::abs(result.thickness_mm / model.thickness_mm - 1) > kRollingTolerance)
    throw refusal(text("{:g} mm", result.thickness_mm), text("{:g} mm", model.thickness_mm));
}

}  // namespace

StageModel train_model(const Study& study, const Descriptor& descriptor, const Grid& grid, Random random,
                       ThreadPool& pool, const Progress& progress) {
  StageModel model{.descriptor = descriptor, .simulated_raters = study.raters.any_simulated()};
  double done = 0;
  for (const Geometry& geometry : study.geometries) {
    if (progress) progress(done++ / static_cast<double>(study.geometries.size()));
    if (geometry.labelled.empty()) continue;
    model.forests[geometry.name] =
        tuned_forest(training_samples_of(geometry, descriptor, random), grid, random, pool);
    for (const Sequence* sequence : geometry.labelled) {
      const forming::SpecimenResult& result = sequence->result;
      if (!result.material.empty()) model.material = result.material;
      model.thickness_mm = std::fmax(model.thickness_mm, result.thickness_mm);
      model.simulated_data = model.simulated_data || result.simulated;
      model.trained_on.insert(result.sha256);
    }
  }
  if (model.forests.empty()) throw InputError("none of the labelled specimens could be read");
  return model;
}

void apply_model(const StageModel& model, bool any_sheet, Study& study, ThreadPool& pool) {
  pool.for_each(static_cast<int>(study.sequences.size()), [&](int item, int) {
    Sequence& sequence = study.sequences[item];
    if (!sequence.result.error.empty()) return;
    if (!any_sheet) require_same_sheet(model, sequence.result);
    const std::string& geometry = sequence.result.entry.geometry;
    const auto own = std::ranges::find(model.forests, lower_case(geometry),
                                       [](const auto& entry) { return lower_case(entry.first); });
    if (own == model.forests.end()) {
      sequence.refusal = text("no forest was trained on {}", geometry);
    } else {
      sequence.take_answer(
          classify(own->second.forest, model.descriptor, recorded_features(sequence.images, model.descriptor)));
    }
  });
}

}  // namespace neckline::stages
