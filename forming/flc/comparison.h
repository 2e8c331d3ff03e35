#pragma once

// A batch's curve against a reference.

#include "forming/flc/curve_set.h"

namespace neckline::forming {

/// An earlier result, or a table from other software.
struct Reference {
  std::string file;
  double thickness_mm = NAN;
  /// Whole curves by material in lower case, and then by method. Either is "" where the reference names none.
  std::map<std::string, std::map<std::string, Curve>> curves;
  /// The methods whose limits are too high by today's rule.
  std::vector<std::string> outdated;
  /// Not every point of one of our cards stands for a geometry.
  bool is_card = false;

  [[nodiscard]] bool has_curve_by(const std::string& method) const;
};

/// Whether the batch reaches the reference minus the tolerance. The order is from best to worst.
enum class Verdict : std::uint8_t { accepted, undecided, rejected };
std::string_view name_of(Verdict verdict);

struct Difference {
  std::string geometry;
  /// `other` is the reference at the same geometry, or else at the same minor strain. It is NaN beyond the ends.
  double major = NAN, other = NAN;
  /// Two-sided, by Welch's test. NaN if the batch has no repeats.
  double p_value = NAN;
  /// `accepted` needs 95 % confidence. `rejected` needs only the measured shortfall.
  Verdict verdict = Verdict::undecided;
};

struct Comparison {
  std::string file;
  /// Empty if no method has a curve in both.
  std::string method;
  Curve reference;
  std::vector<Difference> differences;
  double tolerance = NAN;
  /// What keeps the batch from being accepted, whatever the differences.
  Notices obstacles;
  Verdict verdict = Verdict::undecided;
};

/// `sheet` gives the batch's material and thickness.
Comparison compare(const CurveSet& own, const SpecimenRecord& sheet, const Reference& reference,
                   std::optional<double> tolerance);

}  // namespace neckline::forming
