#include "io/settings.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>

#include "engine/base/error.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/strain_measure.h"

namespace neckline::io {
namespace {

constexpr std::size_t kMostBytes = 1 << 20;

struct NumberKey {
  std::string_view name;
  std::optional<double> Settings::* member;
  double lowest, highest;
};
constexpr std::array kNumberKeys{NumberKey{"thickness", &Settings::thickness_mm, 0.05, 10},
                                 NumberKey{"punch_speed", &Settings::punch_speed_mm_s, 1e-3, 1e4},
                                 NumberKey{"mm_per_px", &Settings::mm_per_px, 1e-5, 10},
                                 NumberKey{"frame_rate", &Settings::frame_rate_hz, 1e-3, 1e6},
                                 NumberKey{"steel_n", &Settings::steel_n, 0.01, 1},
                                 NumberKey{"png_scale", &Settings::png_scale, 1e-9, 10},
                                 NumberKey{"png_offset", &Settings::png_offset, -1e4, 1e4}};

struct WordKey {
  std::string_view name;
  std::optional<std::string> Settings::* member;
};
constexpr std::array kWordKeys{WordKey{"material", &Settings::material},
                               WordKey{"strain", &Settings::strain},
                               WordKey{"shear", &Settings::shear},
                               WordKey{"positions", &Settings::positions},
                               WordKey{"length_unit", &Settings::length_unit},
                               WordKey{"encoding", &Settings::encoding},
                               WordKey{"displacements", &Settings::displacements},
                               WordKey{"height", &Settings::height},
                               WordKey{"rolling_direction", &Settings::rolling_direction},
                               WordKey{"batch", &Settings::batch},
                               WordKey{"lubricant", &Settings::lubricant},
                               WordKey{"operator", &Settings::operator_name}};

template <class Value>
Value value_of(const toml::node& node, std::string_view key, std::string_view kind) {
  if (const std::optional<Value> value = node.value<Value>()) return *value;
  throw UsageError(text("{} must be {}", key, kind));
}

/// A batch or a direction may well be typed as a number.
std::string words_of(const toml::node& node, std::string_view key) {
  if (node.is_integer()) return std::to_string(node.value_or(std::int64_t{0}));
  return node.is_number() ? text("{}", node.value_or(0.0)) : value_of<std::string>(node, key, "text in quotes");
}

constexpr const char* kNoReason = "no reason was given";

void take_specimen(Settings& settings, const std::string& name, const toml::node& table, toml::source_index& line) {
  if (!table.is_table()) throw UsageError("each specimen needs a table of its own, as in [specimens.S050-1]");
  OwnSettings& own = settings.specimens[name];
  for (const auto& [key, node] : *table.as_table()) {
    line = node.source().begin.line;
    if (key == "exclude") {
      if (node.value<bool>() != false) settings.exclude[name] = node.is_boolean() ? kNoReason : words_of(node, key);
    } else if (key == "keep") {
      own.keep = value_of<bool>(node, key, "true or false");
    } else if (key == "last_stage") {
      own.last_stage = value_of<int>(node, key, "a whole number");
    } else if (key == "onset_stage") {
      own.onset_stage = value_of<double>(node, key, "a number");
    } else if (key == "thickness") {
      own.thickness_mm = value_of<double>(node, key, "a number");
    } else if (key == "rolling_direction") {
      own.rolling_direction = words_of(node, key);
    } else if (key == "geometry") {
      own.geometry = words_of(node, key);
      if (own.geometry == "") throw UsageError("geometry must not be empty");
    } else {
      throw UsageError(text(
          "\"{}\" is not one of geometry, exclude, keep, last_stage, onset_stage, thickness and rolling_direction",
          key.str()));
    }
    check({.thickness_mm = own.thickness_mm});
  }
}

void take_entry(Settings& settings, std::string_view key, const toml::node& node, toml::source_index& line) {
  if (const auto* number = std::ranges::find(kNumberKeys, key, &NumberKey::name); number != kNumberKeys.end()) {
    settings.*number->member = value_of<double>(node, key, "a number");
  } else if (const auto* word = std::ranges::find(kWordKeys, key, &WordKey::name); word != kWordKeys.end()) {
    settings.*word->member = words_of(node, key);
  } else if (key == "exclude" && node.is_array()) {
    for (const toml::node& name : *node.as_array())
      settings.exclude.emplace(value_of<std::string>(name, key, "a list of names in quotes"), kNoReason);
  } else if (key == "specimens" && node.is_table()) {
    for (const auto& [name, table] : *node.as_table())
      take_specimen(settings, std::string(name.str()), table, line);
  } else if (key == "columns" && node.is_table()) {
    for (const auto& [meaning, source] : *node.as_table()) {
      settings.columns[std::string(meaning.str())] =
          source.is_integer() ? std::to_string(source.value_or(0))
                              : value_of<std::string>(source, meaning.str(), "a heading in quotes, or a number");
    }
  } else {
    std::string known;
    for (const NumberKey& number_key : kNumberKeys) known += text("{}, ", number_key.name);
    for (const WordKey& word_key : kWordKeys) known += text("{}, ", word_key.name);
    throw UsageError(
        text("\"{}\" is not one of {}the list exclude, and the tables columns and specimens", key, known));
  }
  check(settings);
}

Settings read_settings(const Path& file) {
  const std::string content = read_bytes(file, kMostBytes + 1);
  if (content.size() > kMostBytes)
    throw InputError(text("{}: larger than 1 MiB, which is the limit", file.string()));
  Settings settings;
  toml::source_index line = 0;
  try {
    for (const auto& [key, node] : toml::parse(content)) {
      line = node.source().begin.line;
      take_entry(settings, key.str(), node, line);
    }
  } catch (const toml::parse_error& error) {
    throw InputError(text("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  } catch (const UsageError& error) {
    throw InputError(text("{}:{}: {}", file.string(), line, error.what()));
  }
  return settings;
}

}  // namespace

void check(const Settings& settings) {
  for (const auto& [name, member, lowest, highest] : kNumberKeys) {
    const std::optional<double>& value = settings.*member;
    if (value && !(*value >= lowest && *value <= highest)) {
      throw UsageError(text("{} is {:g}, but must lie between {:g} and {:g}", name, *value, lowest, highest));
    }
  }
  if (settings.strain && settings.strain != kFromPositions && !read_strain_words(*settings.strain).kind)
    throw UsageError(
        "strain must be true, engineering or green, with -percent or -permille added if need be; or positions");
  if (settings.shear && settings.shear != "tensor" && settings.shear != "engineering")
    throw UsageError("shear must be tensor or engineering");
  if (settings.positions && settings.positions != "deformed" && settings.positions != "undeformed")
    throw UsageError("positions must be deformed or undeformed");
  if (const auto& kind = settings.displacements; kind && kind != "total" && kind != kSteps && kind != kStepsOnGrid)
    throw UsageError("displacements must be total, steps or steps-on-grid");
  if (settings.height && settings.height != "none") throw UsageError("height can only be none, for a flat test");
  if (const auto& unit = settings.length_unit; unit && !is_pixel_unit(*unit) && !millimetres_per(*unit))
    throw UsageError("length_unit must be mm, cm, m, um, in or px");
  if (settings.encoding && !to_utf8("", *settings.encoding))
    throw UsageError(text("\"{}\" is not a known encoding; try windows-1252 or utf-16", *settings.encoding));
  for (const auto& [meaning, source] : settings.columns) {
    if (!read_heading(meaning).quantity)
      throw UsageError(text("columns: \"{}\" is not a quantity such as x, u, major or time", meaning));
  }
}

Settings with_settings_file(Settings flags, const Path& folder) {
  check(flags);
  if (!std::filesystem::is_regular_file(folder / kSettingsFile)) return flags;
  const Settings stored = read_settings(folder / kSettingsFile);
  const auto complete = [&](const auto& keys) {
    for (const auto& key : keys) {
      if (!(flags.*key.member)) flags.*key.member = stored.*key.member;
    }
  };
  complete(kNumberKeys);
  complete(kWordKeys);
  flags.columns.insert(stored.columns.begin(), stored.columns.end());
  flags.exclude.insert(stored.exclude.begin(), stored.exclude.end());
  flags.specimens.insert(stored.specimens.begin(), stored.specimens.end());
  return flags;
}

Settings Settings::of_specimen(const std::string& name) const {
  Settings all = *this;
  all.specimens.clear();
  const auto own = specimens.find(name);
  if (own == specimens.end()) return all;
  if (!last_stage) all.last_stage = own->second.last_stage;
  if (own->second.thickness_mm) all.thickness_mm = own->second.thickness_mm;
  if (own->second.rolling_direction) all.rolling_direction = own->second.rolling_direction;
  all.onset_stage = own->second.onset_stage;
  all.keep = own->second.keep;
  return all;
}

std::map<std::string, std::variant<double, std::string>> Settings::listed() const {
  std::map<std::string, std::variant<double, std::string>> values;
  const auto add = [&](const auto& keys) {
    for (const auto& key : keys) {
      if (const auto& value = this->*key.member) values[std::string(key.name)] = *value;
    }
  };
  add(kNumberKeys);
  add(kWordKeys);
  return values;
}

void write_settings_file(const Path& folder, const Settings& settings) {
  toml::table table;
  for (const auto& entry : settings.listed())
    std::visit([&](const auto& value) { table.insert(entry.first, value); }, entry.second);
  write_atomically(folder / kSettingsFile, [&](std::ostream& stream) { stream << table << '\n'; });
}

}  // namespace neckline::io
