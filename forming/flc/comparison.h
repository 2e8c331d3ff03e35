#pragma once

// A batch's curve against a reference.

#include "forming/flc/curve.h"

namespace neckline::forming {

/// An earlier result, or a table from other software.
struct Reference {
  std::string file, material;
  double thickness_mm = NAN;
  /// By method. A table that names none has its curve under "".
  std::map<std::string, Curve> curves;
  /// By method: why that curve is no sound reference.
  std::map<std::string, std::string> flaws;
};

/// Whether the batch reaches the reference, less the tolerance. From best to worst.
enum class Verdict : std::uint8_t { accepted, undecided, rejected };
std::string_view name_of(Verdict verdict);

struct Difference {
  std::string geometry;
  /// The second is at the same geometry if the reference has it, else at the same minor strain; NaN beyond its
  /// ends.
  double major = NAN, other = NAN;
  /// Two-sided, by Welch's test. NaN if the batch has no repeats.
  double p_value = NAN;
  /// `accepted` needs 95 % confidence. `rejected` needs only the measured shortfall.
  Verdict verdict = Verdict::undecided;
};

struct Comparison {
  /// The default one, or else the first that both have. Empty if there is none.
  std::string method;
  Curve reference;
  std::vector<Difference> differences;
  double tolerance = NAN;
  /// What keeps the batch from being accepted, whatever the differences.
  std::vector<std::string> cautions;
  Verdict verdict = Verdict::undecided;
};

Comparison compare(const std::vector<SpecimenResult>& results, const Reference& reference,
                   const io::Settings& settings);

}  // namespace neckline::forming
