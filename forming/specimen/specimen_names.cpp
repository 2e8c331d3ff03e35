#include "forming/specimen/specimen_names.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <regex>
#include <set>

#include "engine/base/text.h"

namespace neckline::forming {
namespace {

constexpr const char* kNameGaps = " _-.,#";
constexpr const char* kNameDigits = "0123456789";
constexpr int kLeastWidth = 10;

std::regex name_pattern(std::string pattern) {
  const std::array<std::pair<std::string_view, std::string_view>, 3> parts{{
      {"WORD",
       "(?:versuch|probe|messung|wdh|test|trial|run|repeat|rep|specimen|spec|sample|essai|serie|series|nr|no)"},
      // No width is so small.
      {"SMALL", "0?[1-9]"},
      {"GAP", "[ _.,#-]"},
  }};
  for (const auto& [name, meaning] : parts) {
    for (std::size_t at = 0; (at = pattern.find(name, at)) != std::string::npos;)
      pattern.replace(at, name.size(), meaning);
  }
  return std::regex(pattern, std::regex::icase);
}

std::string without_gaps_around(const std::string& name) {
  const std::size_t first = name.find_first_not_of(kNameGaps);
  return first == std::string::npos ? "" : name.substr(first, name.find_last_not_of(kNameGaps) + 1 - first);
}

/// What the pattern's two groups leave of `name`, if it matches.
std::optional<std::string> remainder_of(const std::string& name, const std::regex& pattern) {
  std::smatch match;
  if (!std::regex_match(name, match, pattern)) return std::nullopt;
  const std::string before = without_gaps_around(match[1]), after = without_gaps_around(match[2]);
  return before.empty() || after.empty() ? before + after : before + '_' + after;
}

/// "S050-1" of "S050-1s0" or "S050-1 point 2", which are sections or points of that test.
std::optional<std::string> without_point(const std::string& name) {
  static const std::regex point = name_pattern(
      R"((.+GAP(?:(?:WORD|v)GAP*\d+|SMALL))(?:p|(?:GAP|/)*(?:s|pt|point|punkt|sec|section|schnitt)GAP*)\d\d?())");
  return remainder_of(name, point);
}

/// A name without its repeat, which may leave nothing. The first form that matches counts.
std::optional<std::string> without_repeat(const std::string& name) {
  static const std::array forms{
      name_pattern(R"((.*[^a-z]|.*mm|)WORDGAP*\d+())"),                    // 30mm Probe 1
      name_pattern(R"((.+)[_-]\d+())"),                                    // S050-1
      name_pattern(R"((.*?)(?:[_-]SMALL)? ?\(\d+\)())"),                   // S050 (2)
      name_pattern(R"((.*)[ _-]SMALLGAP?[a-f]())"),                        // S050-1b
      name_pattern(R"((.*\d|.*\d ?mm|.*GAP|)(?:[a-f]|i{1,3}|iv)())"),      // W30a, 30mm_b, W30 II
      name_pattern(R"((.*[^a-z]|.*mm|)(?:WORD|v)GAP*\d{1,3}(|[^\d].*))"),  // W30_V1, V1_W30
      name_pattern(R"((.*[^a-z]|)[prn]SMALL(|GAP.*))"),                    // W30_P1
      name_pattern(R"((.*GAP|)SMALL())"),                                  // W30 1
      name_pattern(R"(()SMALL([ _-].+))"),                                 // 1_W30
      name_pattern(R"(()\d+())"),                                          // 12, in a folder W30
  };
  for (const std::regex& form : forms) {
    if (std::optional<std::string> rest = remainder_of(name, form)) return rest;
  }
  return std::nullopt;
}

std::string without_date(const std::string& name) {
  static const std::regex dated =
      name_pattern(R"((.*GAP|)(?:20\d\d[.-]?[01]\d[.-]?[0-3]\d|[0-3]\d\.[01]\d\.20\d\d)(|GAP.*))");
  return remainder_of(name, dated).value_or(name);
}

/// Splits a name of the form "MATERIAL_GEOMETRY".
NameReading split_off_material(const std::string& stem, bool has_repeat) {
  static const std::regex counted = name_pattern(R"(()(?:\d\d?|0\d\d)(_(?!mm$).+))");
  static const std::regex two_parts = name_pattern("(.*)_(?!mm$)([^_]+(?:_mm)?)");
  const std::string rest = has_repeat ? remainder_of(stem, counted).value_or(stem) : stem;
  std::smatch match;
  if (!std::regex_match(rest, match, two_parts)) return {.geometry = rest, .has_repeat = has_repeat};
  return {.geometry = match[2], .material = match[1], .has_repeat = has_repeat};
}

/// Whether the name is only a counter, such as "2", "b" or "Probe 3".
bool is_counter(const std::string& name) { return without_repeat(without_date(name)).value_or(name).empty(); }

/// The same, but "30" may be a width.
bool only_counts(const std::string& name) {
  return is_counter(name) && parse_number(name).value_or(0) < kLeastWidth;
}

/// Names such as "V1_30" look like GEOMETRY-REPEAT. But across a campaign their last numbers recur, and are too
/// large and too far apart to count repeats. So they are widths. Returns the stems of those names.
std::map<std::string, std::string> stems_with_the_width_last(const std::vector<std::string>& names) {
  constexpr int kLeastWidthStep = 5;
  static const std::regex width_last = name_pattern(R"((.*GAP|)(?:(?:WORD|[vprn])GAP?\d+|SMALL)[ _-](\d{1,4}))");
  std::map<std::string, std::string> stems;
  std::set<int> widths;
  for (const std::string& name : names) {
    const std::string undated = without_date(name);
    std::smatch match;
    if (!std::regex_match(undated, match, width_last)) continue;
    widths.insert(std::stoi(match[2]));
    stems[name] = match.str(1) + match.str(2);
  }
  const auto close = [](int narrower, int wider) { return wider - narrower < kLeastWidthStep; };
  if (widths.size() == stems.size() || *widths.begin() < kLeastWidth ||
      std::ranges::adjacent_find(widths, close) != widths.end())
    stems.clear();
  return stems;
}

/// "S050-1 again" belongs with "S050-2".
void adopt_annotated(const std::vector<std::string>& names, std::vector<NameReading>& readings) {
  static const std::regex annotated = name_pattern(R"((.+[ _-]SMALL)GAP\D+())");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::optional<std::string> plain = remainder_of(names[i], annotated);
    if (readings[i].has_repeat || !plain) continue;
    const NameReading reading = read_name(*plain);
    const auto sibling = [&](const std::string& other) {
      return other != names[i] &&
             read_name(remainder_of(other, annotated).value_or(other)).geometry == reading.geometry;
    };
    if (std::ranges::any_of(names, sibling)) readings[i] = reading;
  }
}

std::vector<NameReading> read_together(const std::vector<std::string>& names) {
  const std::map<std::string, std::string> stems = stems_with_the_width_last(names);
  std::vector<NameReading> readings;
  readings.reserve(names.size());
  for (const std::string& name : names)
    readings.push_back(stems.contains(name) ? split_off_material(stems.at(name), true) : read_name(name));
  adopt_annotated(names, readings);
  return readings;
}

/// Takes the last part off a name with folders.
std::pair<std::string, std::string> folder_and_leaf(const std::string& name) {
  const std::size_t slash = name.rfind('/');
  if (slash == std::string::npos) return {"", name};
  return {name.substr(0, slash), name.substr(slash + 1)};
}

}  // namespace

NameReading read_name(const std::string& name) {
  const std::string dateless = without_date(name), undated = without_point(dateless).value_or(dateless);
  const std::string stem = without_repeat(undated).value_or("");
  if (!stem.empty()) return split_off_material(stem, true);
  // "Test-1" has no geometry but that word.
  static const std::regex numbered = name_pattern(R"((.+)[_-]\d+())");
  if (const std::optional<std::string> word = remainder_of(undated, numbered))
    return split_off_material(*word, true);
  return split_off_material(undated.empty() ? name : undated, false);
}

std::vector<NameReading> read_names(const std::vector<std::string>& names) {
  std::vector<std::string> folders, leaves;
  for (const std::string& name : names) {
    auto [folder, leaf] = folder_and_leaf(name);
    const auto inside = [&, start = folder + '/'](const std::string& other) { return other.starts_with(start); };
    // "S050-1/export" is S050-1.
    if (std::ranges::count_if(names, inside) == 1 && !is_counter(folder_and_leaf(folder).second) &&
        !is_counter(leaf) && !read_name(leaf).has_repeat)
      std::tie(folder, leaf) = folder_and_leaf(std::string(folder));
    folders.push_back(folder);
    leaves.push_back(leaf);
  }
  std::vector<NameReading> readings = read_together(leaves);
  const auto tells = [&](std::size_t i) {
    return !is_counter(leaves[i]) &&
           (readings[i].has_repeat || leaves[i].find_first_of(kNameDigits) != std::string::npos);
  };
  std::set<std::string> told;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (tells(i)) told.insert(geometry_key(readings[i].geometry));
  }
  const std::set<std::string> places(folders.begin(), folders.end());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto [outer, folder] = folder_and_leaf(folders[i]);
    // In "W30/DP800_1" and "W70/DP800_1" only the folders differ.
    const bool leaf_tells = tells(i) && (told.size() > 1 || places.size() == 1 || places.contains(""));
    const bool counts = only_counts(folder) && !only_counts(leaves[i]);
    if (!folder.empty() && !leaf_tells && !counts) readings[i] = split_off_material(folder, false);
    readings[i].tail = folder.empty() || (leaf_tells && !counts) ? leaves[i] : folder + '/' + leaves[i];
  }
  return readings;
}

std::optional<PointName> read_point_name(const std::string& name) {
  if (const std::optional<std::string> test = without_point(without_date(name))) return PointName{*test, true};
  static const std::regex two_counters =
      name_pattern(R"((.+(?:GAP|/)(?:(?:WORD|v)GAP*\d+|SMALL))(?:(?:GAP|/)+[a-z]*GAP*\d\d?|(?:GAP|/)*[a-z])())");
  const std::optional<std::string> test = remainder_of(without_date(name), two_counters);
  return test ? std::optional(PointName{*test}) : std::nullopt;
}

double width_of(const std::string& geometry) {
  static const std::regex one_number(R"(\D*(\d{1,4}(?:\.\d+)?)\D*)");
  constexpr double kMostWidth = 600;
  std::smatch match;
  const double width = std::regex_match(geometry, match, one_number) ? parse_number(match.str(1)).value_or(0) : 0;
  return width >= kLeastWidth && width <= kMostWidth ? width : NAN;
}

std::string geometry_key(std::string_view geometry) {
  static const std::regex padding(R"((^|\D)0+(?=\d))"), unit(R"((\d)[ _-]?mm)"), gap(R"(([a-z])[ _-](?=\d))");
  std::string key = lower_case(geometry);
  for (const std::regex* pattern : {&unit, &gap, &padding}) key = std::regex_replace(key, *pattern, "$1");
  return key;
}

}  // namespace neckline::forming
