#pragma once

// What the names of a campaign's specimens say. docs/campaigns.md lists the forms.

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

/// The same for two spellings of one geometry, such as "S050" and "s 50 mm".
std::string geometry_key(std::string_view geometry);

}  // namespace neckline::forming
