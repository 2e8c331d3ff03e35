#include "io/dic/text_preamble.h"

#include <algorithm>
#include <utility>

#include "engine/base/text.h"
#include "io/dic/text_header.h"

namespace neckline::io {
namespace {

constexpr std::string_view kUsualAramisColumns =
    "index_x, index_y, coordinate-undef (x,y,z), coord-def (x,y,z), displ(x,y,z), strain (x,y,major, minor, "
    "thicknessreduction)";

bool holds(std::string_view line, std::string_view words) { return line.find(words) != std::string_view::npos; }

/// The first number after `key`.
std::optional<double> number_after(std::string_view line, std::string_view key) {
  if (!holds(line, key)) return std::nullopt;
  line.remove_prefix(line.find(key) + key.size());
  line.remove_prefix(std::min(line.find_first_not_of(" \t:"), line.size()));
  std::string number(line.substr(0, line.find_first_of(" \t;\"")));
  while (number.ends_with(',')) number.pop_back();
  std::ranges::replace(number, ',', '.');
  return parse_number(number);
}

/// ARAMIS lists its columns in groups, such as "Displ(x,y,z)". Analogue channels are listed last, and often absent.
std::vector<std::string> aramis_headings(std::string_view list) {
  std::vector<std::string> headings;
  std::vector<std::string_view> cells;
  split_cells(list.substr(0, list.find("ad-channel")), ',', cells);
  std::string group;
  for (std::string_view cell : cells) {
    if (const std::size_t open = cell.find('('); open != std::string_view::npos) {
      group = trimmed(cell.substr(0, open));
      cell.remove_prefix(open + 1);
    }
    const std::string name(trimmed(cell.substr(0, cell.find(')'))));
    if (holds(group, "def")) {
      headings.push_back(name + (holds(group, "undef") ? " undeformed [mm]" : " deformed [mm]"));
    } else if (!name.empty()) {
      headings.push_back(group + name + (group == "strain" ? " [technical %]" : " [mm]"));
    }
    if (cell.ends_with(')')) group.clear();
  }
  return headings;
}

}  // namespace

Preamble::Preamble(PointTable& table) : table_(table) {
  if (!holds(lower_case(table.file.filename().string()), "-stage-0-")) return;
  headings_ = aramis_headings(kUsualAramisColumns);
  suggested_ = true;
  table_.system = kAramis;
}

bool Preamble::read(std::string_view line, int number) {
  const std::string lower = lower_case(trimmed(line.substr(line.starts_with("\"#") ? 1 : 0)));
  return read_aramis(lower) || read_davis(lower, number) || read_nodemap(lower) || read_gom(lower, number);
}

std::string Preamble::unit_of(Quantity quantity) const {
  const char* kind = is_strain(quantity) ? "strain" : (is_length(quantity) ? "length" : "time");
  return units_.contains(kind) ? units_.at(kind) : "";
}

bool Preamble::read_gom(const std::string& line, int number) {
  if (!stage_block_.empty()) {
    const std::string names = std::exchange(stage_block_, {});
    const std::size_t at = names.find_first_of(";\t,|");
    const char separator = at == std::string::npos ? ' ' : names[at];
    std::vector<std::string_view> keys, values;
    split_cells(names, separator, keys);
    split_cells(line, separator, values);
    if (values.size() != keys.size())
      throw InputError(text("{}:{}: the stage's block does not match its header", table_.file.string(), number));
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] == "index") table_.number = number_after(values[i], "");
      if (keys[i] != "relative_time") continue;
      const std::string unit = unit_of(Quantity::time);
      const std::optional<double> time = number_after(values[i], ""),
                                  factor = seconds_per(unit.empty() ? "s" : unit);
      if (!factor) throw table_.refusal(text("\"{}\" is not a known unit of time", unit));
      if (time) table_.time_s = *time * *factor;
    }
    return true;
  }
  if (holds(line, "relative_time") && line.find("stage") <= 1 && holds(line, "index")) {
    stage_block_ = line;
    return true;
  }
  if (line.starts_with("# stage:") || line.starts_with("# name :")) {
    table_.system = kGom;
    table_.simulated = table_.simulated || line.starts_with("# name : simulated surface");
    return true;
  }
  if (!line.starts_with("# units")) return false;
  for (const char* kind : {"length", "time", "strain"}) {
    const std::string key = text(" {}:", kind);
    if (const std::size_t at = line.find(key); at != std::string::npos) {
      const std::string rest = line.substr(at + key.size());
      units_[kind] = rest.substr(0, rest.find_first_of(" \t;,\""));
    }
  }
  return true;
}

bool Preamble::read_aramis(const std::string& line) {
  if (!line.starts_with('#')) return false;
  if (holds(line, "index_x") && holds(line, "(x,y,z")) {
    headings_ = aramis_headings(line.substr(line.find("index_x")));
    suggested_ = false;
    table_.system = kAramis;
  } else if (line.starts_with("# stage :")) {
    // The reference stage, a dash, and this one.
    table_.number = number_after(line, "-");
  } else if (const std::optional<double> time = number_after(line, " deformt:")) {
    table_.time_s = time;
  } else {
    return false;
  }
  return true;
}

bool Preamble::read_davis(const std::string& line, int number) {
  if (!line.starts_with("#davis")) return false;
  // After the version, the kind and three sizes come a name and a unit each for x, y and the vectors.
  std::string spaced = line;
  std::ranges::replace_if(spaced, [](char c) { return c == ';' || c == ','; }, ' ');
  std::vector<std::string_view> words;
  split_cells(spaced, ' ', words);
  if (words.size() != 12 || words[2] != "2d-vector" || holds(words[10], "veloc")) {
    throw InputError(
        text("{}:{}: of DaVis's exports, only 2D vectors of displacement are read", table_.file.string(), number));
  }
  headings_ = {text("x undeformed [{}]", words[7]), text("y undeformed [{}]", words[9]), text("u [{}]", words[11]),
               text("v [{}]", words[11])};
  table_.system = "DaVis";
  table_.zeros_are_lost = true;
  return true;
}

bool Preamble::read_nodemap(const std::string& line) {
  if (line.starts_with("# current_stage_index")) table_.number = number_after(line, ":");
  if (line.starts_with("# current_stage_relative_date")) table_.time_s = number_after(line, ":");
  return line.starts_with("# current_stage") || line.starts_with("# stage data");
}

}  // namespace neckline::io
