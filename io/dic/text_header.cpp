#include "io/dic/text_header.h"

#include <algorithm>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/text_preamble.h"

namespace neckline::io {
namespace {

constexpr std::array kSeparators{';', '\t', ',', '|', ' '};

using Cells = std::vector<std::string_view>;
using Headings = std::vector<Heading>;

Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  split_cells(line, separator, cells);
  // MatchID does not quote a heading such as F[0,1].
  for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
    if (std::ranges::count(cells[i], '[') <= std::ranges::count(cells[i], ']') ||
        cells[i + 1].find(']') >= cells[i + 1].find('['))
      continue;
    cells[i] = line.substr(cells[i].data() - line.data(), cells[i + 1].end() - cells[i].begin());
    cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i) + 1);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool is_number(std::string_view cell) {
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return parse_number(with_point).has_value();
}

bool names(const Headings& headings, Quantity quantity) {
  return std::ranges::count(headings, quantity, &Heading::quantity) > 0;
}

/// The user's mapping names a column by its heading or by its place, and outranks all else.
Headings headings_of(const Cells& cells, const Settings& settings) {
  Headings headings(cells.size());
  std::ranges::transform(cells, headings.begin(), read_heading);
  for (const auto& [meaning, source] : settings.columns) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t open = std::min(cells[i].find_first_of("[("), cells[i].size());
      const std::string wanted = lower_case(source);
      if (wanted != lower_case(cells[i]) && wanted != lower_case(trimmed(cells[i].substr(0, open))) &&
          wanted != std::to_string(i + 1))
        continue;
      headings[i] = read_heading(meaning);
      headings[i].rank = 9;
      if (headings[i].unit.empty()) headings[i].unit = read_unit(cells[i].substr(open));
    }
  }
  for (Heading& heading : headings) {
    if (heading.quantity != Quantity::index) continue;
    heading = names(headings, Quantity::x) ? Heading() : Heading{.quantity = Quantity::stage, .rank = -1};
  }
  return headings;
}

bool makes_a_table(const Headings& headings) {
  using enum Quantity;
  return (names(headings, x) && names(headings, y)) ||
         (names(headings, major) && (names(headings, minor) || names(headings, thinning)));
}

/// ARAMIS ends the row of a facet on the rim before the strains, and a file may begin with such rows.
std::size_t headings_before_strain(const Headings& headings) {
  return std::ranges::find_if(
             headings, [](const Heading& heading) { return heading.quantity && is_strain(*heading.quantity); }) -
         headings.begin();
}

/// The separator with which `line` is a row of numbers.
std::optional<char> row_separator(std::string_view line) {
  for (const char separator : {';', '\t', '|', ' ', ','}) {
    const Cells cells = cells_of(line, separator);
    if (cells.size() > 1 && std::ranges::all_of(cells, is_number)) return separator;
  }
  return std::nullopt;
}

/// VIC has X, Y, U and V in millimetres beside x, y, u and v in pixels, and only letter case tells them apart.
void rank_by_case(const Cells& cells, Headings& headings) {
  if (!names(headings, Quantity::sigma)) return;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].starts_with('x') || cells[i].starts_with('y') || cells[i].starts_with('u') ||
        cells[i].starts_with('v'))
      headings[i].rank -= headings[i].rank <= 0 ? 1 : 0;
  }
}

void name_system(const Headings& headings, PointTable& table) {
  for (const Heading& heading : headings) {
    if (table.system.empty()) table.system = heading.system;
  }
  if (table.system.empty() && names(headings, Quantity::sigma) && !names(headings, Quantity::id))
    table.system = names(headings, Quantity::w) ? "VIC-3D" : "VIC-2D";
  if (table.system.empty()) table.system = kPlainTable;
}

RowLayout adopt(const Headings& headings, char separator, const Preamble& preamble, int line, PointTable& table) {
  name_system(headings, table);
  RowLayout layout{separator, std::vector<std::optional<Quantity>>(headings.size())};
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const auto& [quantity, unit, system, undeformed, rank] = headings[i];
    if (!quantity) continue;
    if (std::ranges::any_of(headings, [&, i](const Heading& other) {
          return other.quantity == headings[i].quantity && other.rank > headings[i].rank;
        }))
      continue;
    PointTable::Column& column = table[*quantity];
    if (column.present) {
      const auto earlier = std::ranges::find(layout.cells, quantity) - layout.cells.begin();
      throw InputError(
          text("{}:{}: columns {} and {} hold the same quantity; keep one of them, or pick one with --column",
               table.file.string(), line, earlier + 1, i + 1));
    }
    column = {.unit = unit.empty() ? preamble.unit_of(*quantity) : unit, .present = true};
    layout.cells[i] = quantity;
    if (quantity != Quantity::x) continue;
    // DICe and OpenCorr work in pixels, except in their stereo columns.
    const bool in_image = (table.system == "DICe" || table.system == "OpenCorr") && !undeformed;
    if (undeformed || in_image) table.positions = Positions::undeformed;
    if (in_image && column.unit.empty()) column.unit = "px";
  }
  if (table.system.starts_with("VIC") && table.has(Quantity::exy)) table[Quantity::exy].unit += " tensor";
  return layout;
}

/// Spreadsheets often have the units in a row of their own.
void read_units_row(Lines& lines, const RowLayout& layout, PointTable& table) {
  Lines ahead = lines;
  std::string_view line;
  while (ahead.next(line) && is_empty_row(line)) {
  }
  const Cells cells = cells_of(line, layout.separator);
  const auto is_unit = [](std::string_view cell) {
    const std::string unit = read_unit(cell);
    return cell.starts_with('[') || unit == "%" || is_pixel_unit(unit) || millimetres_per(unit) ||
           seconds_per(unit);
  };
  const auto is_value = [](std::string_view cell) { return cell != "1" && is_number(cell); };
  if (is_comment(line) || cells.size() > layout.cells.size() || std::ranges::none_of(cells, is_unit) ||
      std::ranges::any_of(cells, is_value))
    return;
  if (layout.separator == ' ' && cells.size() != layout.cells.size())
    throw InputError(
        text("{}:{}: it is unclear which unit belongs to which column", table.file.string(), ahead.number()));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::optional<Quantity> quantity = layout.cells[i];
    if (!quantity || cells[i].empty()) continue;
    std::string& unit = table[*quantity].unit;
    unit = is_strain(*quantity) ? text("{} {}", unit, read_unit(cells[i])) : read_unit(cells[i]);
  }
  lines = ahead;
}

void require_mapped(const Headings& headings, const Settings& settings, int line, const PointTable& table) {
  for (const auto& [meaning, source] : settings.columns) {
    const std::optional<Quantity> wanted = read_heading(meaning).quantity;
    if (std::ranges::none_of(
            headings, [&](const Heading& heading) { return heading.quantity == wanted && heading.rank > 1; }))
      throw InputError(
          text("{}:{}: has no column \"{}\", which was given for {}", table.file.string(), line, source, meaning));
  }
}

}  // namespace

std::optional<char> header_separator(std::string_view line, const Settings& settings) {
  for (const char separator : kSeparators) {
    const Cells cells = cells_of(line, separator);
    const Headings headings = headings_of(cells, settings);
    // Blanks also separate the words of a title, so a header with blanks must have mostly known words.
    const auto unknown = std::ranges::count_if(headings, [](const Heading& heading) { return !heading.quantity; });
    const bool title = separator == ' ' && 2 * unknown >= std::ssize(cells) &&
                       std::ranges::count(headings, "", &Heading::system) == std::ssize(cells);
    if (makes_a_table(headings) && !title) return separator;
  }
  return std::nullopt;
}

std::optional<RowLayout> read_header(Lines& lines, PointTable& table, const Settings& settings) {
  Preamble preamble(table);
  const bool by_place = !settings.columns.empty() && std::ranges::all_of(settings.columns, [](const auto& entry) {
    return is_number(entry.second);
  });
  std::string_view line;
  for (std::size_t seen = 0; seen < kHeadBytes; seen += line.size() + 1) {
    const Lines before = lines;
    if (!lines.next(line) || line.size() > kHeadBytes) break;
    if (is_empty_row(line)) continue;

    // Rows without a header: a comment, the file's name or the user has said what they hold.
    if (const std::optional<char> separator =
            by_place || !preamble.headings().empty() ? row_separator(line) : std::nullopt) {
      Cells cells(preamble.headings().begin(), preamble.headings().end());
      // A file's name only suggests the system's usual columns, and the user has said that they are others.
      if (by_place && preamble.only_suggests_headings()) cells.clear();
      const std::size_t count = cells_of(line, *separator).size();
      if (table.system != kAramis || count != headings_before_strain(headings_of(cells, {}))) cells.resize(count);
      const Headings headings = headings_of(cells, settings);
      require_mapped(headings, settings, lines.number(), table);
      if (!makes_a_table(headings) || (!by_place && cells.size() < preamble.headings().size())) {
        throw InputError(
            text("{}:{}: its {} columns are not the system's usual ones; name them with --column, as in x=3",
                 table.file.string(), lines.number(), cells.size()));
      }
      lines = before;
      return adopt(headings, *separator, preamble, lines.number() + 1, table);
    }
    const std::optional<char> separator =
        preamble.read(line, lines.number()) || by_place ? std::nullopt : header_separator(line, settings);
    if (!separator) continue;
    // A title can read like a header, but no row of numbers follows it.
    Lines ahead = lines;
    std::string_view next;
    while (ahead.next(next) && is_empty_row(next)) {
    }
    if (next.size() < kHeadBytes && header_separator(next, settings)) continue;

    if (!to_utf8(line, "UTF-8")) {
      throw InputError(text("{}:{}: the header is not UTF-8 text. Give its encoding, as in --encoding windows-1252",
                            table.file.string(), lines.number()));
    }
    const Cells cells = cells_of(line, *separator);
    Headings headings = headings_of(cells, settings);
    require_mapped(headings, settings, lines.number(), table);
    rank_by_case(cells, headings);
    RowLayout layout = adopt(headings, *separator, preamble, lines.number(), table);
    read_units_row(lines, layout, table);
    for (std::size_t i = 0; i < cells.size() && (table.system == kPlainTable || table.system == kGom); ++i) {
      if (!headings[i].quantity) table.unknown_columns.emplace_back(cells[i]);
    }
    return layout;
  }
  return std::nullopt;
}

std::string why_no_header(std::string_view head, const Settings& settings) {
  const std::string encoding = settings.encoding.value_or("UTF-8");
  const std::optional<std::string> content = to_utf8(head, encoding);
  Lines lines(content ? std::string_view(*content) : head);
  for (std::string_view line; lines.next(line);) {
    for (const char separator : kSeparators) {
      const Headings headings = headings_of(cells_of(line, separator), settings);
      if (names(headings, Quantity::exx) && names(headings, Quantity::eyy)) {
        return "has strains, but no positions. A stage needs the columns x and y; one point's history needs time "
               "or "
               "stage, and major and minor strain";
      }
    }
  }
  const bool readable = content && content->find('\0') == std::string::npos;
  return text(
      "no header row that names the columns x and y, or major and minor. If they have other names, give --column{}",
      readable ? "" : text("; the file is not {} text, so give --encoding if it is text at all", encoding));
}

}  // namespace neckline::io
