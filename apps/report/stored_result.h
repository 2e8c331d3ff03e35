#pragma once

// Reads back what `result_json` wrote, or a curve from other software.

#include "forming/flc/comparison.h"
#include "forming/flc/scatter.h"

namespace neckline::report {

class StoredResult {
 public:
  /// A result.json, or the folder that holds it.
  explicit StoredResult(io::Path path);

  io::Path file;
  std::string default_method, material, batch, rolling_direction;
  double thickness_mm = NAN;
  bool simulated = false;
  /// Of its lower curves.
  forming::Assurance assurance;
  /// By method, and `paper`'s other readings by their own names.
  std::map<std::string, forming::Curve> curves;
  /// Also those that gave no limit.
  std::vector<std::string> geometries;

  struct Path {
    std::string name;
    std::vector<double> time_s;
    forming::StrainPath strains;
  };
  std::vector<Path> paths;

  /// `reading` is one of `paper`'s, or empty.
  [[nodiscard]] forming::Curve curve_of(const std::string& method, const std::string& reading,
                                        forming::Surface surface) const;
  [[nodiscard]] forming::Curve fractures_of(const std::string& method, forming::Surface surface) const;
  /// What a user of that method's curve must be told; usually nothing.
  [[nodiscard]] std::string caution_about(const std::string& method) const;

 private:
  /// With what a curve needs. Those of `stages` have no methods.
  std::vector<forming::SpecimenResult> specimens_;
  forming::Curve default_fractures_;
  bool by_earlier_rule_ = false;
};

/// An earlier result, or a table of major and minor strain. `strain` names the table's measure if its headings do
/// not.
forming::Reference read_reference(const io::Path& path, const std::optional<std::string>& strain);

}  // namespace neckline::report
