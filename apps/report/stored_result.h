#pragma once

// Reads back what `result_json` wrote, or a curve from other software.

#include "forming/flc/comparison.h"

namespace neckline::report {

class StoredResult {
 public:
  /// A result.json, or the folder that holds it.
  explicit StoredResult(io::Path path);

  io::Path file;
  /// `certified` is the method of the curve to design with.
  std::string default_method, certified, material, batch, rolling_direction;
  double thickness_mm = NAN;
  bool simulated = false;
  /// The share and confidence of the lower curves.
  forming::ToleranceBound tolerance_bound;
  /// With `--compare`: its file, method, tolerance and verdict.
  std::optional<forming::Comparison> comparison;
  /// A line for each decision, with the specimen's name.
  std::vector<std::string> set_by_hand;

  struct Path {
    std::string name;
    std::vector<double> time_s;
    forming::StrainPath strains;
  };
  std::vector<Path> paths;

  /// `reading` is one of `paper`'s readings, or empty. Gaps and notices are found again, by the current rules.
  [[nodiscard]] forming::CurveSet curves_of(const std::string& method, const std::string& reading = {},
                                            bool with_cracks = true) const;
  /// The whole curve of `set` on that surface.
  [[nodiscard]] forming::Curve on_surface(const forming::CurveSet& set, const std::string& reading,
                                          forming::Surface surface) const;
  [[nodiscard]] forming::Reference as_reference() const;
  /// The names of the specimens whose evaluation ended with an error.
  [[nodiscard]] std::vector<std::string> failed() const;

 private:
  /// The necking limits by method, and `paper`'s other readings by their own names.
  std::map<std::string, forming::Curve> curves_;
  forming::Curve default_fractures_;
  /// Only what a curve needs is filled in. Specimens from `stages` have no methods.
  std::vector<forming::SpecimenResult> specimens_;
  std::vector<std::string> unevaluated_;
  /// By method: the specimens whose limit lies inside a groove that today's rule does not allow.
  std::map<std::string, std::vector<std::string>> too_deep_;
  int rule_ = 0;
};

/// An earlier result, or a table of major and minor strain. `strain` names the table's measure if its headings do
/// not.
forming::Reference read_reference(const io::Path& path, const std::optional<std::string>& strain);

}  // namespace neckline::report
