#pragma once

// What the columns of a part's table mean, taken together.

#include "io/dic/strain_measure.h"
#include "io/part/part_headings.h"
#include "io/part/rows.h"

namespace neckline::io {

/// The headings with their meanings. The user's mapping names a column by its heading or its number, and outranks
/// all else. Throws `UsageError` for an unknown meaning.
std::vector<PartHeading> part_headings(const std::vector<std::string>& headings, const Settings& settings);

/// Whether they are enough to give a major and a minor strain, or nearly so.
bool names_strains(const std::vector<PartHeading>& headings);

/// Whether each of their major strains and tensors has a known measure.
bool states_measure(const std::vector<PartHeading>& headings, const Settings& settings);

struct PartColumns {
  using Role = PartHeading::Role;

  /// Throws `InputError` if a strain column cannot be used, or its measure is unknown.
  PartColumns(const Rows& rows, const PartOptions& options);

  /// The columns for the strain of one layer. -1 stands for a column that is not there.
  struct Strains {
    enum class Form : std::uint8_t { principal, thinning, plane_tensor, full_tensor } form;
    /// Major strain and minor strain or thinning; or the components of a `Tensor`.
    std::array<int, 6> columns;
    float place;
    StrainMeasure measure;
    bool is_thickness_strain;
    /// Whether the format fixes the measure, and that the axes lie in the sheet.
    bool has_fixed_measure, in_sheet_axes;
  };
  std::vector<Strains> strains;

  /// -1 if there is none. Not for strains.
  [[nodiscard]] int operator[](Role role) const { return columns_[static_cast<std::size_t>(role)]; }
  [[nodiscard]] bool has(Role role) const { return (*this)[role] >= 0; }
  [[nodiscard]] bool has_steps() const { return has(Role::operation) || has(Role::frame) || has(Role::time); }

  /// The factors to mm of the thickness and the initial thickness.
  std::array<double, 2> millimetres{1, 1};
  /// A column of thinning beside the minor strain, if its heading gives its measure.
  int thinning = -1;
  StrainWords thinning_measure;
  /// Normal strains that follow from the others, and their factors to fractions. They must not contradict those.
  std::vector<std::pair<int, double>> redundant;
  std::vector<std::string> assumptions;

 private:
  void add_strains(const std::vector<PartHeading>& headings, const std::string& qualifier, const Rows& rows,
                   const PartOptions& options);

  std::array<int, static_cast<std::size_t>(Role::major)> columns_{};
};

}  // namespace neckline::io
