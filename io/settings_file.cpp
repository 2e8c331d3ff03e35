// Reads and writes campaign.toml.

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <sstream>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/nearest_word.h"
#include "io/settings_keys.h"

namespace neckline::io {
namespace {

constexpr std::size_t kMostBytes = 1 << 20;

template <class Value>
Value value_of(const toml::node& node, std::string_view key, std::string_view kind) {
  if (const std::optional<Value> value = node.value<Value>()) return *value;
  throw UsageError(text("{} must be {}", key, kind));
}

/// A batch or a direction may well be typed as a number, and a date without quotes.
std::string words_of(const toml::node& node, std::string_view key) {
  if (const auto date = node.value<toml::date>())
    return text("{:04}-{:02}-{:02}", date->year, date->month, date->day);
  if (node.is_integer()) return std::to_string(node.value_or(std::int64_t{0}));
  return node.is_number() ? text("{}", node.value_or(0.0)) : value_of<std::string>(node, key, "text in quotes");
}

template <class Keys>
std::string names_of(const Keys& keys) {
  std::string names;
  for (const auto& key : keys) names += text("{}{}", names.empty() ? "" : ", ", key.name);
  return names;
}

std::array<double, 4> window_ends(const toml::node& node) {
  std::array<double, 4> mm{};
  const toml::array* list = node.as_array();
  bool rising = list != nullptr && list->size() == mm.size();
  for (std::size_t i = 0; rising && i < mm.size(); ++i) {
    mm[i] = (*list)[i].value_or(double{NAN});
    rising = std::isfinite(mm[i]) && (i == 0 || mm[i] > mm[i - 1]);
  }
  if (!rising) throw UsageError("windows must be four rising distances in mm, as in [-12, -3, 3, 12]");
  return mm;
}

void take_sections(OwnSettings& own, const toml::node& tables, toml::source_index& line) {
  constexpr double kMostShiftMm = 30;
  const auto misplaced = [] {
    return UsageError(
        text("each section needs a separate table, from [specimens.NAME.sections.1] to {}", kSections));
  };
  if (!tables.is_table()) throw misplaced();
  for (const auto& [name, table] : *tables.as_table()) {
    line = table.source().begin.line;
    const int number = name.length() == 1 ? name.str()[0] - '0' : 0;
    if (number < 1 || number > kSections || !table.is_table()) throw misplaced();
    SectionSettings& section = own.sections[number];
    for (const auto& [key, node] : *table.as_table()) {
      line = node.source().begin.line;
      if (key == "shift") {
        section.shift_mm = value_of<double>(node, key, "a number");
        if (!(std::abs(*section.shift_mm) <= kMostShiftMm))
          throw UsageError(text("shift must lie within {} mm", kMostShiftMm));
      } else if (key == "windows") {
        section.windows_mm = window_ends(node);
      } else if (key == "use") {
        section.use = value_of<bool>(node, key, "true or false");
      } else {
        throw UsageError(text("\"{}\" is not one of shift, windows and use", key.str()));
      }
    }
  }
}

void require_logo(const CertificateSettings& certificate) {
  if (certificate.logo_media_type().empty()) throw UsageError("logo must name a .png, .jpg or .svg file");
  std::error_code absent;
  const std::uintmax_t bytes = std::filesystem::file_size(certificate.logo_file(), absent);
  if (absent) throw UsageError(text("the logo {} cannot be read", certificate.logo_file().string()));
  if (bytes > kMostLogoBytes) throw UsageError("the logo is larger than 2 MiB, which is the limit");
}

std::vector<std::string> top_level_keys() {
  std::vector<std::string> known{"exclude", "certificate", "columns", "specimens"};
  for (const NumberKey& key : kNumberKeys) known.emplace_back(key.name);
  for (const WordKey& key : kWordKeys) known.emplace_back(key.name);
  for (const SwitchKey& key : kSwitchKeys) known.emplace_back(key.name);
  return known;
}

/// A line that is added at the end of the file becomes part of the last table.
UsageError not_in_table(std::string_view key, const std::string& table, const std::string& known) {
  if (std::ranges::count(top_level_keys(), key) > 0)
    return UsageError(text("\"{}\" is inside [{}]. Move it to the top of the file, above all tables", key, table));
  return UsageError(text("\"{}\" is not a key of [{}]. Its keys are {}", key, table, known));
}

void take_certificate(Settings& settings, const toml::table& table, toml::source_index& line) {
  for (const auto& [key, node] : table) {
    line = node.source().begin.line;
    const auto* known = std::ranges::find(kCertificateKeys, key.str(), &CertificateKey::name);
    if (known == kCertificateKeys.end()) throw not_in_table(key.str(), "certificate", names_of(kCertificateKeys));
    settings.certificate.*known->member = words_of(node, key);
    if (key == "logo") require_logo(settings.certificate);
    check(settings);
  }
}

void take_specimen(Settings& settings, const std::string& name, const toml::node& table, toml::source_index& line) {
  if (!table.is_table()) throw UsageError("each specimen needs a separate table, as in [specimens.S050-1]");
  OwnSettings& own = settings.specimens[name];
  for (const auto& [key, node] : *table.as_table()) {
    line = node.source().begin.line;
    if (key == "exclude") {
      settings.exclude.erase(name);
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
    } else if (key == "reason") {
      own.reason = words_of(node, key);
    } else if (key == "sections") {
      take_sections(own, node, line);
    } else if (key == "geometry") {
      own.geometry = words_of(node, key);
      if (own.geometry == "") throw UsageError("geometry must not be empty");
    } else {
      throw not_in_table(
          key.str(), "specimens." + name,
          "geometry, exclude, keep, last_stage, onset_stage, sections, reason, thickness and rolling_direction");
    }
    check({.thickness_mm = own.thickness_mm});
  }
}

void take_entry(Settings& settings, std::string_view key, const toml::node& node, toml::source_index& line) {
  if (const auto* number = std::ranges::find(kNumberKeys, key, &NumberKey::name); number != kNumberKeys.end()) {
    settings.*number->member = value_of<double>(node, key, "a number");
  } else if (const auto* word = std::ranges::find(kWordKeys, key, &WordKey::name); word != kWordKeys.end()) {
    settings.*word->member = words_of(node, key);
  } else if (const auto* flag = std::ranges::find(kSwitchKeys, key, &SwitchKey::name); flag != kSwitchKeys.end()) {
    settings.*flag->member = value_of<bool>(node, key, "true or false");
  } else if (key == "certificate" && node.is_table()) {
    take_certificate(settings, *node.as_table(), line);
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
    const std::vector<std::string> known = top_level_keys();
    throw UsageError(text(
        "\"{}\" is not one of {}, {}, {}, the list exclude, and the tables certificate, columns and specimens.{}",
        key, names_of(kNumberKeys), names_of(kWordKeys), names_of(kSwitchKeys),
        std::ranges::count(known, key) > 0 ? "" : did_you_mean(std::string(key), known)));
  }
  check(settings);
}

/// With one byte for each letter, as the parser counts columns.
std::string line_of(const std::string& content, toml::source_index number) {
  std::istringstream lines(content.substr(content.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::string line;
  for (; number > 0; --number) std::getline(lines, line);
  std::erase_if(line, [](unsigned char byte) { return (byte & 0xC0U) == 0x80; });
  return line;
}

/// A label such as `batch = 4711.10` is a number to TOML, which would drop its last digit.
void keep_labels_as_typed(toml::table& table, const std::string& content) {
  for (auto&& [key, node] : table) {
    if (key == "certificate" && node.is_table()) keep_labels_as_typed(*node.as_table(), content);
    const bool label = std::ranges::count(kCertificateKeys, key.str(), &CertificateKey::name) > 0 ||
                       key == "batch" || key == "material";
    if (!label || !node.is_floating_point()) continue;
    const toml::source_index from = node.source().begin.column;
    table.insert_or_assign(
        key, line_of(content, node.source().begin.line).substr(from - 1, node.source().end.column - from));
  }
}

/// The parser's message for `thickness = 1,2` does not name the cause.
std::string cause_of(const toml::parse_error& error, const std::string& content) {
  const std::string line = line_of(content, error.source().begin.line);
  const std::size_t at = error.source().begin.column - 1;
  const auto is_digit = [&](std::size_t i) { return i < line.size() && line[i] >= '0' && line[i] <= '9'; };
  return is_digit(at - 1) && is_digit(at + 1) && line[at] == ','
             ? "a number has a decimal comma. Write it with a point, as in 1.2"
             : std::string(error.description());
}

void take_text(Settings& settings, const std::string& content,
               const std::function<void(toml::source_index line, const std::string& cause)>& refuse) {
  toml::source_index line = 0;
  try {
    toml::table table = toml::parse(content);
    keep_labels_as_typed(table, content);
    for (const auto& [key, node] : table) {
      line = key.source().begin.line;
      take_entry(settings, key.str(), node, line);
    }
  } catch (const toml::parse_error& error) {
    refuse(error.source().begin.line, cause_of(error, content));
  } catch (const UsageError& error) {
    refuse(line, error.what());
  }
}

Settings read_settings(const Path& file) {
  const std::string content = read_bytes(file, kMostBytes + 1);
  if (content.size() > kMostBytes)
    throw InputError(text("{}: larger than 1 MiB, which is the limit", file.string()));
  Settings settings{.certificate = {.folder = file.parent_path()}};
  take_text(settings, content, [&](toml::source_index line, const std::string& cause) {
    throw InputError(text("{}:{}: {}", file.string(), line, cause));
  });
  return settings;
}

template <class Value>
void put(toml::table& table, std::string_view key, const std::optional<Value>& value) {
  if (value) table.insert(key, *value);
}

void put(toml::table& table, std::string_view key, toml::table inner) {
  if (!inner.empty()) table.insert(key, std::move(inner));
}

toml::table specimen_table(const OwnSettings& own) {
  toml::table table, sections;
  put(table, "geometry", own.geometry);
  put(table, "thickness", own.thickness_mm);
  put(table, "rolling_direction", own.rolling_direction);
  put(table, "last_stage", own.last_stage);
  put(table, "onset_stage", own.onset_stage);
  put(table, "reason", own.reason);
  if (own.keep) table.insert("keep", true);
  for (const auto& [number, section] : own.sections) {
    toml::table inner;
    put(inner, "shift", section.shift_mm);
    put(inner, "use", section.use);
    if (const auto& mm = section.windows_mm)
      inner.insert("windows", toml::array{(*mm)[0], (*mm)[1], (*mm)[2], (*mm)[3]});
    put(sections, std::to_string(number), std::move(inner));
  }
  put(table, "sections", std::move(sections));
  return table;
}

toml::table settings_table(const Settings& settings) {
  toml::table table, columns, certificate, specimens;
  for (const NumberKey& key : kNumberKeys) put(table, key.name, settings.*key.member);
  for (const WordKey& key : kWordKeys) put(table, key.name, settings.*key.member);
  for (const SwitchKey& key : kSwitchKeys) put(table, key.name, settings.*key.member);
  for (const CertificateKey& key : kCertificateKeys) put(certificate, key.name, settings.certificate.*key.member);
  for (const auto& [meaning, source] : settings.columns) columns.insert(meaning, source);
  for (const auto& [name, own] : settings.specimens) put(specimens, name, specimen_table(own));
  for (const auto& [name, reason] : settings.exclude)
    specimens.emplace<toml::table>(name).first->second.as_table()->insert("exclude", reason);
  put(table, "certificate", std::move(certificate));
  put(table, "columns", std::move(columns));
  put(table, "specimens", std::move(specimens));
  return table;
}

}  // namespace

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
  complete(kSwitchKeys);
  if (flags.certificate.folder.empty()) flags.certificate = stored.certificate;
  flags.columns.insert(stored.columns.begin(), stored.columns.end());
  flags.exclude.insert(stored.exclude.begin(), stored.exclude.end());
  flags.specimens.insert(stored.specimens.begin(), stored.specimens.end());
  return flags;
}

Settings with_given_lines(Settings settings) {
  for (const std::string& line : std::exchange(settings.given_lines, {})) {
    take_text(settings, line, [&](toml::source_index /*number*/, const std::string& cause) {
      throw UsageError(text("{}: {}", line, cause));
    });
  }
  return settings;
}

void write_settings_file(const Path& folder, const Settings& settings) {
  write_atomically(folder / kSettingsFile,
                   [&](std::ostream& stream) { stream << settings_table(settings) << '\n'; });
}

std::string settings_as_json(const Settings& settings) {
  std::ostringstream stream;
  stream << toml::json_formatter(settings_table(settings));
  return stream.str();
}

}  // namespace neckline::io
