#pragma once

// Reads back what `result_json` wrote.

#include "forming/flc/comparison.h"

namespace neckline::report {

class StoredResult {
 public:
  /// A result.json, or the folder that holds it.
  explicit StoredResult(io::Path path);

  io::Path file;
  forming::CampaignRecord record;
  /// As the user gave them, or empty.
  std::string batch, date;
  /// The verdict of `--compare`, as it was stored.
  std::optional<forming::Comparison> comparison;
  /// A line for each decision, with the specimen's name.
  std::vector<std::string> set_by_hand;

  /// Gaps and notices are found again, by the current rules. Throws `UsageError` if there is no such curve.
  [[nodiscard]] forming::CurveSet curves_of(const forming::LimitChoice& choice) const;
  [[nodiscard]] forming::Reference as_reference() const;

 private:
  /// The means as they were written: the necking limits by method, and `paper`'s other readings by their own names.
  std::map<std::string, forming::Curve> means_;
  forming::Curve default_fractures_;
};

}  // namespace neckline::report
