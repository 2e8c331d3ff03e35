#pragma once

#include "io/part/part_columns.h"

namespace neckline::io {

/// Turns the strain columns of a row into layers. Two things may be left open by the headings: the sign of
/// thinning, and the axes of a tensor. Each is decided by a flag, or by all rows together, or is refused.
class TableStrains {
 public:
  explicit TableStrains(const PartOptions& options) : options_(options) {}

  /// Whether `survey` must see all rows of these columns before the first is read.
  [[nodiscard]] bool needs_survey(const PartColumns& columns) const;
  void survey(Rows& rows, const PartColumns& columns);
  /// Ends the survey. Throws `InputError`, which names the flag to give.
  void decide(PartFacts& facts);

  /// Appends the row's layers. `place` is that of the row, for columns that name none.
  void read(Rows& rows, const PartColumns& columns, float place, int spot, std::vector<Layer>& layers) const;

 private:
  /// What speaks for and against one sign of the thinning column.
  struct SignEvidence {
    /// Whether a minor strain would exceed its major strain.
    bool is_impossible = false;
    /// The greatest major strain among the points that would thin, and among those that would thin by half of it.
    double thinning = 0, strongly_thinning = 0;
  };

  [[nodiscard]] double decided_sign(const std::string& name) const;
  [[nodiscard]] bool decided_global(const std::string& name) const;
  [[nodiscard]] Layer tensor_layer(Rows& rows, const PartColumns::Strains& strains) const;

  const PartOptions& options_;
  /// For a column that is positive, and one that is negative, where the sheet thins.
  std::array<SignEvidence, 2> signs_;
  bool has_thinning_ = false, is_thickness_strain_ = false;
  bool has_tensor_ = false, is_full_ = true, has_mesh_ = true, has_z_strain_ = false, has_transverse_shear_ = false;
  double lowest_z_ = HUGE_VAL, highest_z_ = -HUGE_VAL;

  double sign_ = 1;
  bool is_global_ = false;
};

}  // namespace neckline::io
