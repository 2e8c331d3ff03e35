#pragma once

// A campaign made ready for the supervised method, and the curves that come of it (section 5.3).

#include "forming/flc/curve.h"
#include "forming/stages/image_stack.h"
#include "forming/stages/raters.h"
#include "stats/forest.h"

namespace neckline::stages {

/// In `SpecimenResult::methods`, the forest's limit has the mark's name as its key. The raters' has this prefix.
inline constexpr const char* kByRaters = "raters_";

struct Sequence {
  /// With `line_fit` and `iso`, to compare with.
  forming::SpecimenResult result;
  ImageStack images;
  /// Where all limits are read: the zone of `line_fit`, or without a neck the core.
  forming::StrainPath zone;
  /// The punch travel that each stage stands for. Empty if the travel is unknown.
  std::vector<double> step_mm;
  Ratings ratings;

  /// For each stage. Empty until `take_answer`.
  std::vector<stats::Shares> probabilities;
  /// Why there are no probabilities.
  std::string refusal;

  [[nodiscard]] int stages() const { return images.stages(); }
  /// Keeps a forest's probabilities, and reads the limits that follow from them.
  void take_answer(std::vector<stats::Shares> shares);
};

struct Geometry {
  std::string name;
  /// Whether minor strain is above half of major strain. The paper scores such specimens apart.
  bool biaxial = false;
  /// The sequences that could be read, and those among them that have labels.
  std::vector<Sequence*> all, labelled;
};

/// Its geometries point into it, so it must not be moved or copied.
struct Study {
  /// The memory limit for all images together.
  static constexpr std::size_t kMostBytes = std::size_t{8} << 30U;

  /// A specimen that cannot be read has an `error`. Labels that do not fit throw `InputError`.
  Study(const forming::Campaign& campaign, Raters given, int threads, const Progress& progress = {});
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  [[nodiscard]] std::vector<forming::SpecimenResult> results() const;

  Raters raters;
  std::vector<Sequence> sequences;
  std::vector<Geometry> geometries;
};

/// The most likely class.
int class_of(const stats::Shares& shares);

/// The connected-run rule: a class begins at the stage after which no stage is put into an earlier class.
StageMarks connected_runs(const std::vector<stats::Shares>& probabilities);

/// The strains at the first stage of a class; for the crack, at the last stage before it.
forming::Onset limit_of(const StageMarks& marks, int mark, const forming::StrainPath& zone);

}  // namespace neckline::stages
