#pragma once

// A table of limits or a solver's card, as a curve to design or to compare with.

#include "forming/flc/comparison.h"
#include "forming/flc/design_curve.h"
#include "io/curve_table.h"

namespace neckline::report {

/// How the remarks of a card begin, where they are read back.
inline constexpr std::string_view kCautionMark = "CAUTION: ", kMaterialMark = "Material: ", kBatchMark = "Batch: ",
                                  kDateMark = "Date: ";
/// In the order of `Surface`.
inline constexpr auto kSurfaceWords =
    std::to_array({"The strains are for the outer surface", "The strains are for the mid-surface",
                   "The strains are corrected for flat sheet"});
inline constexpr const char* kAsGivenWords = "The strains are as given";

struct StoredCurve {
  StoredCurve(const io::Path& file, const io::CurveReading& reading);

  /// A table may hold several materials, and flc.csv several methods.
  forming::Reference reference;
  forming::Origin origin = forming::Origin::supplier;
  /// As it is typed. Of several materials, this is the last.
  std::string material;
  /// What one of our cards says of itself, also after it was edited; or what had to be assumed.
  std::vector<std::string> remarks;
  bool simulated = false;

  /// What follows `start` in the remarks that begin so, if they all agree.
  [[nodiscard]] std::string stated(std::string_view start) const;
  /// The least corrected surface that the remarks name.
  [[nodiscard]] forming::Surface surface() const;
  /// Without the ends that a card has added.
  [[nodiscard]] forming::Curve tested_part(const forming::Curve& curve) const;
};

/// An earlier result, a table or a card.
forming::Reference read_reference(const io::Path& path, const io::CurveReading& reading);

}  // namespace neckline::report
