#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/dic/point_table.h"
#include "io/settings.h"
#include "io/stretch.h"

namespace neckline::io {

/// A stretch of 1.4 is 0.336 true, 0.40 engineering and 0.48 Green-Lagrange.
enum class StrainKind : std::uint8_t { true_strain, engineering, green_lagrange };

/// NaN for a value that no stretch has.
double to_true(StrainKind kind, double strain);

/// What a unit such as "log", "true %" or "engineering-percent" says. What it leaves open is empty.
struct StrainWords {
  std::optional<StrainKind> kind;
  /// 0.01 for per cent.
  std::optional<double> factor;
};

StrainWords read_strain_words(std::string_view words);

/// How a table states its strains.
struct StrainMeasure {
  /// `kind` is for the major strain or all components, and `second_kind` for the minor strain or the thinning.
  StrainKind kind = StrainKind::true_strain, second_kind = StrainKind::true_strain;
  /// The factors that turn values into fractions: for the major strain or exx, for the second strain or the
  /// thinning, and for the shear (to the tensor's component).
  double factor = 1, second_factor = 1, shear_factor = 1;
  /// 1 if the thinning column grows as the sheet thins, and -1 if it falls.
  double thinning_sign = 1;

  /// True strains. NaN for values that no stretch has.
  [[nodiscard]] Principal of(const PointTable& table, int row) const;
  [[nodiscard]] std::string name() const;
};

/// Every measure that the table's headings and the user's settings allow, the simplest first. A heading applies
/// only to its column. With `trust_headings` off, only the settings count.
std::vector<StrainMeasure> possible_measures(const PointTable& table, const Settings& settings,
                                             bool trust_headings = true);

/// Whether they differ only in their scales.
bool are_of_one_kind(const std::vector<StrainMeasure>& measures);

/// Ends a message about a measure that is not known.
inline constexpr const char* kHowToNameTheMeasure =
    "Give --strain true, --strain engineering, or --strain green for Green-Lagrange strain. For values in % or "
    "mm/m, write for example --strain engineering-percent or --strain true-permille";

/// The measure, if headings and settings decide it without positions. Otherwise throws, and names the flag to give.
StrainMeasure stated_measure(const PointTable& table, const Settings& settings);

}  // namespace neckline::io
