#pragma once

// Reads back what `result_json` wrote, or a curve from other software.

#include "forming/flc/curve.h"

namespace neckline::report {

class StoredResult {
 public:
  /// A result.json, or the folder that holds it.
  explicit StoredResult(io::Path path);

  io::Path file;
  std::string default_method, material;
  bool simulated = false;
  /// By method, and `paper`'s other readings by their own names.
  std::map<std::string, forming::Curve> curves;
  forming::Curve fractures;

  struct Path {
    std::string name;
    std::vector<double> time_s;
    forming::StrainPath strains;
  };
  std::vector<Path> paths;

  /// What a user of that method's curve must be told; usually nothing.
  [[nodiscard]] std::string caution_about(const std::string& method) const;

 private:
  bool by_earlier_rule_ = false;
};

/// Another curve, to lay over the default one.
struct Comparison {
  std::string file;
  forming::Curve curve;
  std::string caution;
};

/// The default curve of an earlier result, or a table of major and minor strain. `strain` names the table's measure
/// if its headings do not.
Comparison read_comparison(const io::Path& path, const std::optional<std::string>& strain);

struct Difference {
  std::string geometry;
  /// The second is at the same geometry if the other curve has it, else at the same minor strain; NaN beyond its
  /// ends.
  double major, other;
};
std::vector<Difference> differences(const forming::Curve& own, const forming::Curve& other);

}  // namespace neckline::report
