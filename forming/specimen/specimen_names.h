#pragma once

// What the names of a campaign's specimens say. docs/campaigns.md lists the forms.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace neckline::forming {

struct NameReading {
  std::string geometry;
  /// Empty if the name has none.
  std::string material;
  /// Whether the name has a repeat as well as a geometry.
  bool has_repeat = false;
  /// The name without the folders that add nothing to it.
  std::string tail;
};

/// One name on its own.
NameReading read_name(const std::string& name);

/// Reads all names of a campaign, with '/' after a folder. Together they show what a single name cannot: whether
/// the 30 of "V1_30" is a width or a repeat, and whether a folder stands for a geometry.
std::vector<NameReading> read_names(const std::vector<std::string>& names);

/// What a name may say of the test that a point belongs to.
struct PointName {
  /// The name without its point, such as "S050-1".
  std::string test;
  /// Whether the name says so, as "S050-1s0" does. "S050-1b" may as well be a further test.
  bool certain = false;
};
/// Nothing for a name that has only one counter.
std::optional<PointName> read_point_name(const std::string& name);

/// The number in a geometry such as "S050" or "30 mm", if it can be a width in mm. Otherwise NaN.
double width_of(const std::string& geometry);

/// The same for two spellings of one geometry, such as "S050" and "s 50 mm".
std::string geometry_key(std::string_view geometry);

}  // namespace neckline::forming
