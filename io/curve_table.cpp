#include "io/curve_table.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "io/dic/number_cells.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_header.h"
#include "io/dic/text_table.h"
#include "io/own_files.h"
#include "io/solver_card.h"

namespace neckline::io {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::size_t kMostCurveBytes = 1 << 20;
constexpr int kMostCurveRows = 2000;

/// The columns that hold no strain.
class Labels {
 public:
  /// `head` is all above the first row.
  Labels(std::string_view head, int lines_in_head, char separator, const Settings& settings) {
    Lines lines(head);
    Row cells;
    for (std::string_view line; lines.number() < lines_in_head && lines.next(line);) {
      if (header_separator(line, settings) != separator) continue;
      split_cells(line, separator, cells);
      headings_.resize(cells.size());
      std::ranges::transform(cells, headings_.begin(), lower_case);
    }
  }

  /// The row's cell under the first of these headings that the table has.
  [[nodiscard]] std::string in(const Row& row, std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      const std::size_t column = std::ranges::find(headings_, name) - headings_.begin();
      if (column < std::min(headings_.size(), row.size())) return from_csv_cell(row[column]);
    }
    return {};
  }

 private:
  std::vector<std::string> headings_;
};

void set_strains(const PointTable& table, const Settings& settings, const std::string& flags, CurveFile& curve) {
  // No sheet stretches twentyfold.
  constexpr double kMostLimit = 3, kSlack = 0.01;
  std::vector<LimitRow>& rows = curve.rows;
  if (const auto measures = possible_measures(table, settings); measures.front().kind != measures.back().kind)
    throw table.refusal(
        text("does not say which measure its strains are in. Give {}-strain true or engineering, with "
             "-percent added if they are in %. A table can also name the measure in its headings",
             flags));
  const StrainMeasure measure = stated_measure(table, settings);
  const auto refusal = [&](int row) {
    return table.refusal(
        "these values cannot be limit strains. Is one missing, are the two swapped, or are they in %?", row);
  };
  // The last point before equibiaxial strain.
  LimitRow last{.major = HUGE_VAL, .minor = -HUGE_VAL};
  for (int row = 0; row < table.rows; ++row) {
    const auto [major, minor] = measure.of(table, row);
    if (!(major > 0 && major < kMostLimit && std::abs(minor) < kMostLimit)) throw refusal(row);
    rows[row].major = major;
    rows[row].minor = minor;
    if (minor <= major + kSlack && minor > last.minor) last = rows[row];
  }
  // A curve may be drawn on beyond equibiaxial strain, where no sheet can be. Ours may fall there, by their margin.
  for (int row = 0; row < table.rows && !curve.is_ours(); ++row) {
    if (rows[row].minor > rows[row].major + kSlack && rows[row].major < last.major - kSlack) throw refusal(row);
  }
}

/// "1,2 mm" or "1.2". NaN for other words.
double millimetres_in(std::string words) {
  std::ranges::replace(words, ',', '.');
  if (words.ends_with("mm")) words.resize(words.size() - 2);
  const double value = parse_number(trimmed(words)).value_or(NAN);
  return value > 0 ? value : NAN;
}

double thickness_in(const std::vector<std::string>& comments, std::vector<std::string> stated) {
  for (const std::string& comment : comments) {
    for (const std::string_view start : {"thickness:", "dicke:"}) {
      if (lower_case(comment).starts_with(start)) stated.push_back(comment.substr(start.size()));
    }
  }
  double thinnest = NAN;
  for (const std::string& words : stated) thinnest = std::fmin(thinnest, millimetres_in(words));
  return thinnest;
}

CurveFile read_table(const Path& file, const std::string& content, const CurveReading& reading) {
  const bool ours = output_kind(file) == Output::curves;
  Settings settings{.strain = ours ? "true" : reading.strain, .columns = reading.columns};
  // Our card has its own headings. The flags are meant for another of several files.
  if (output_kind(file) == Output::card) settings = {};
  PointTable table{.file = file};
  Lines lines(content);
  const std::optional<RowLayout> layout = read_header(lines, table, settings);
  if (!layout || !is_history(table))
    throw table.refusal(
        text("is not a table of major and minor strain. If it is one, name its columns by heading or "
             "number, as in {0}-column major=2 {0}-column minor=1",
             reading.flags));
  const Labels labels(content, lines.number(), layout->separator, settings);
  CurveFile curve;
  Lines head(content);
  for (std::string_view line; head.number() < lines.number() && head.next(line);) {
    if (is_comment(line)) add_comment(line, curve.comments);
  }
  NumberCells numbers(file, lines);
  std::vector<std::string> thicknesses;
  Row cells;
  for (std::string_view line; lines.next(line);) {
    if (is_comment(line) || is_empty_row(line)) continue;
    split_cells(line, layout->separator, cells);
    if (const std::string kind = labels.in(cells, {"reading"});
        ours ? kind != "onset" && kind != "no_neck" : sums_up(cells))
      continue;
    numbers.fit_row(cells, layout->cells.size(), layout->separator);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (const std::optional<Quantity>& quantity = layout->cells[i]; quantity && is_strain(*quantity))
        table[*quantity].values.push_back(numbers.read(cells[i]));
    }
    table.lines.push_back(lines.number());
    if (table.rows++ == kMostCurveRows)
      throw numbers.error(text("more than {} rows, which is the limit for a curve", kMostCurveRows));
    thicknesses.push_back(labels.in(cells, {"thickness [mm]", "thickness (mm)", "dicke [mm]", "dicke (mm)"}));
    LimitRow& row = curve.rows.emplace_back(LimitRow{.geometry = labels.in(cells, {"geometry", "geometrie"}),
                                                     .specimen = labels.in(cells, {"specimen", "probe"}),
                                                     .material = labels.in(cells, {"material", "werkstoff"})});
    if (!ours) continue;
    row.method = labels.in(cells, {"method"});
    row.major_deviation = numbers.read(labels.in(cells, {"major_deviation"}));
    row.specimens = static_cast<int>(std::fmin(std::fmax(numbers.read(labels.in(cells, {"specimens"})), 1), 1e6));
  }
  if (curve.rows.empty()) throw table.refusal("holds no curve");
  set_strains(table, settings, reading.flags, curve);
  curve.thickness_mm = thickness_in(curve.comments, thicknesses);
  return curve;
}

const CardCurve& picked(const std::vector<CardCurve>& curves, const Path& file, const CurveReading& reading) {
  if (curves.empty()) throw InputError(text("{}: holds no forming limit curve as a list of points", file.string()));
  if (curves.size() == 1) return curves.front();
  const auto is_picked = [&](const CardCurve& curve) {
    const std::string pick = reading.pick.value_or("");
    return lower_case(curve.name) == lower_case(pick) ||
           parse_number(curve.name).value_or(NAN) == parse_number(pick).value_or(NAN);
  };
  if (reading.pick && std::ranges::count_if(curves, is_picked) == 1)
    return *std::ranges::find_if(curves, is_picked);
  std::string names;
  for (const CardCurve& curve : curves) names += text("{}\"{}\"", names.empty() ? "" : ", ", curve.name);
  throw InputError(text("{}: holds {} curves, one for each {}. Choose one with {}-pick: {}", file.string(),
                        curves.size(), curves.front().named_by, reading.flags, names));
}

/// Lines that are straight in engineering strain are bent in true strain. Adds points where they lie lower.
std::vector<LimitRow> along_engineering_lines(std::vector<LimitRow> rows) {
  constexpr int kParts = 4;
  constexpr double kWorthAPoint = 5e-4;
  std::ranges::stable_sort(rows, {}, &LimitRow::minor);
  for (std::size_t i = 1, given = rows.size(); i < given; ++i) {
    const LimitRow left = rows[i - 1], right = rows[i];
    for (int part = 1; part < kParts; ++part) {
      const auto between = [&](double from, double to) {
        return std::log(std::lerp(std::exp(from), std::exp(to), 1.0 * part / kParts));
      };
      const LimitRow row{.major = between(left.major, right.major), .minor = between(left.minor, right.minor)};
      if (row.major <
          std::lerp(left.major, right.major, (row.minor - left.minor) / (right.minor - left.minor)) - kWorthAPoint)
        rows.push_back(row);
    }
  }
  return rows;
}

CurveFile read_card(const Path& file, const std::vector<CardCurve>& curves, const CurveReading& reading) {
  const CardCurve& card = picked(curves, file, reading);
  CurveFile curve{.rows = std::vector<LimitRow>(card.rows.size()),
                  .comments = card.comments,
                  .thickness_mm = thickness_in(card.comments, {})};
  PointTable table{.file = file};
  if (card.rows.size() > kMostCurveRows)
    throw table.refusal(text("has more than {} points, which is the limit for a curve", kMostCurveRows));
  table[Quantity::major].present = table[Quantity::minor].present = true;
  for (const auto [major, minor, line] : card.rows) {
    table[Quantity::major].values.push_back(major);
    table[Quantity::minor].values.push_back(minor);
    table.lines.push_back(line);
    ++table.rows;
  }
  Settings settings{.strain = card.strain ? card.strain : reading.strain};
  if (!settings.strain && card.usual_strain) {
    settings.strain = card.usual_strain;
    curve.assumption =
        text("The file does not name its strain measure. It is read as {}, which is usual for its solver",
             *card.usual_strain);
  }
  set_strains(table, settings, reading.flags, curve);
  if (read_strain_words(settings.strain.value_or("")).kind == StrainKind::engineering)
    curve.rows = along_engineering_lines(std::move(curve.rows));
  return curve;
}

}  // namespace

std::vector<std::string>::const_iterator CurveFile::marker() const {
  return std::ranges::find_if(
      comments, [mark = marker_of(Output::card)](const std::string& line) { return line.starts_with(mark); });
}

bool is_curve_file(const Path& file) {
  constexpr std::array kCardEndings{".k", ".key", ".dyn", ".inc", ".inp", ".rad", ".fld", ".mat", ".mtb"};
  if (std::error_code absent; std::filesystem::is_directory(file, absent)) return false;
  const std::string ending = lower_case(file.extension().string());
  return is_text_file(file) || std::ranges::count(kCardEndings, ending) > 0 ||
         (ending != ".json" && read_bytes(file, kHeadBytes).find(marker_of(Output::card)) != std::string::npos);
}

CurveFile read_curve_file(const Path& file, const CurveReading& reading) {
  check({.strain = reading.strain, .columns = reading.columns});
  const std::string content = read_bytes(file, kMostCurveBytes + 1);
  if (content.size() > kMostCurveBytes)
    throw InputError(text("{}: is larger than 1 MiB, which is the limit for a curve", file.string()));
  const std::optional<std::vector<CardCurve>> curves = curves_in_card(content, file);
  return curves ? read_card(file, *curves, reading) : read_table(file, content, reading);
}

}  // namespace neckline::io
