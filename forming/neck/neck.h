#pragma once

#include "forming/neck/core.h"

namespace neckline::forming {

/// Where a test thins fastest at its end, and how that place has strained.
struct Neck {
  /// Of several necks, it is the one at the nodes of the `crack`, if these are known. The other members are unset
  /// unless `found()`.
  explicit Neck(const Fields& fields, const Region& crack = {});
  /// With a core that was found otherwise.
  Neck(const Fields& fields, Image increment, NeckCore given);
  Neck() = default;

  /// Thinning over the last stages.
  Image final_increment;
  NeckCore core;
  /// At the reference resolution, so that it does not depend on the spacing of the points.
  StrainPath core_path;

  /// False if the field is too small, or has too many holes, to hold a core.
  [[nodiscard]] bool found() const { return !core_path.major.empty(); }
  /// Throws `InputError` unless `found()`.
  void require_found() const;
  /// The same with the core that holds the node `seed`.
  [[nodiscard]] Neck moved_to(int seed, const Fields& fields) const;
};

/// Whether most of the core lies at these nodes of a crack.
bool lies_at(const Region& crack, const Neck& neck, double pitch_mm);

/// The core's thinning at the end, as a share of the greatest in the field.
double share_of_peak_thinning(const Fields& fields, const Neck& neck);

/// Approximates the strain field that points `kReferencePitchMm` apart would have shown. A finer field is blurred.
/// A coarser field is sharpened, which undoes its extra blur to second order.
Image at_reference_resolution(const Image& field, double pitch_mm);

}  // namespace neckline::forming
