#pragma once

// What several raters say about one campaign.

#include <map>

#include "forming/specimen/campaign.h"
#include "io/stage_labels.h"
#include "stats/table.h"

namespace neckline::stages {

using io::StageMarks;

inline constexpr auto kClassNames = std::to_array({"homogeneous", "diffuse", "local", "crack"});

/// One specimen's marks, by the rater's number.
using Ratings = std::map<int, StageMarks>;

class Raters {
 public:
  /// No raters.
  Raters() = default;
  /// Each path is a rater's file, or a folder of them. Throws `InputError`, naming file and line, for a specimen
  /// that the campaign lacks or that is labelled twice.
  Raters(const std::vector<io::Path>& paths, const forming::Campaign& campaign);

  [[nodiscard]] const std::vector<io::RaterLabels>& files() const { return files_; }
  [[nodiscard]] std::string name(int rater) const { return files_[rater].file.stem().string(); }
  [[nodiscard]] bool any_simulated() const;
  /// Throws `InputError`, naming file and line, for a mark beyond the specimen's stages.
  [[nodiscard]] Ratings ratings_of(const std::string& specimen, int stages) const;

 private:
  std::vector<io::RaterLabels> files_;
};

/// A class begins once more than half of the raters have reached it or a later class. So a stage gets the class of
/// the majority wherever there is one, and the classes stay in order where there is none.
StageMarks majority_of(const Ratings& ratings);

/// Appends, for each stage, how many raters put it into each class.
void count_votes(const Ratings& ratings, int stages, stats::Table& votes);

}  // namespace neckline::stages
