#pragma once

// A lab's judgement of one sheet, as a forest for each geometry.

#include <set>

#include "forming/stages/training_samples.h"

namespace neckline::stages {

struct StageModel {
  Descriptor descriptor;
  /// By geometry.
  std::map<std::string, TunedForest> forests;
  /// Empty or NaN if unknown.
  std::string material;
  double thickness_mm = NAN;
  bool simulated_data = false, simulated_raters = false;
  /// SHA-256 of the specimens that it has seen.
  std::set<std::string> trained_on;
};

/// Throws `InputError` if no specimen has labels.
StageModel train_model(const Study& study, const Descriptor& descriptor, const Grid& grid, Random random,
                       ThreadPool& pool, const Progress& progress = {});

/// Gives each sequence an answer, or a refusal if its geometry has no forest. Throws `InputError` for a sheet of
/// another material or thickness, unless `any_sheet`.
void apply_model(const StageModel& model, bool any_sheet, Study& study, ThreadPool& pool);

}  // namespace neckline::stages
