#include "io/solver_card.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::io {
namespace {

struct CardLine {
  std::string_view words;
  int number;
  /// The comments since the line before.
  std::vector<std::string> comments;
  /// In lower case, without blanks.
  std::string key;
};

/// A keyword's line, and the lines up to the next keyword.
using CardBlock = std::span<const CardLine>;

/// A card's lines without its comments. Empty lines stay, since they may stand for a title.
class CardLines {
 public:
  CardLines(std::string_view content, const Path& file) : file_(file) {
    Lines lines(content);
    std::vector<std::string> comments;
    for (std::string_view line; lines.next(line);) {
      std::string key = lower_case(line);
      std::erase_if(key, is_blank);
      if (key != "$formlimitdiagram" && (key.starts_with('$') || key.starts_with('#') || key.starts_with("**"))) {
        add_comment(line, comments);
      } else {
        lines_.push_back({line, lines.number(), std::exchange(comments, {}), key});
      }
    }
  }

  [[nodiscard]] bool has(std::string_view start) const {
    return std::ranges::any_of(lines_, [&](const CardLine& line) { return line.key.starts_with(start); });
  }

  /// A keyword is a line that begins with `start`.
  [[nodiscard]] std::vector<CardBlock> blocks(std::string_view start) const {
    std::vector<CardBlock> found;
    for (const CardLine& line : lines_) {
      if (line.key.starts_with(start)) found.emplace_back(&line, 0);
      if (!found.empty()) found.back() = {found.back().data(), found.back().size() + 1};
    }
    return found;
  }

  [[nodiscard]] InputError error(const CardLine& line, std::string_view cause) const {
    return InputError(text("{}:{}: {}", file_.string(), line.number, cause));
  }

  /// Fields that commas separate, or else `width` letters each. A blank field is 0.
  [[nodiscard]] double field(const CardLine& line, std::size_t index, std::size_t width) const {
    std::string_view cell = trimmed(line.words.substr(std::min(index * width, line.words.size()), width));
    if (line.key.find(',') != std::string::npos) {
      std::vector<std::string_view> cells;
      split_cells(line.words, ',', cells);
      cell = index < cells.size() ? cells[index] : "";
    }
    return cell.empty() ? 0 : number(line, cell);
  }

  /// All numbers of a line, between commas or blanks.
  [[nodiscard]] std::vector<double> numbers(const CardLine& line) const {
    std::vector<std::string_view> cells;
    split_cells(line.words, line.key.find(',') == std::string::npos ? ' ' : ',', cells);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    std::vector<double> values(cells.size());
    std::ranges::transform(cells, values.begin(), [&](std::string_view cell) { return number(line, cell); });
    return values;
  }

  /// Rows of minor and major strain, in fields of 20 letters or as people type them.
  [[nodiscard]] CardCurve curve(CardBlock block, std::size_t lines_before_rows) const {
    constexpr std::size_t kWidth = 20;
    CardCurve curve;
    for (const CardLine& line : block) {
      if (curve.rows.empty())
        curve.comments.insert(curve.comments.end(), line.comments.begin(), line.comments.end());
      if (&line < block.data() + std::min(lines_before_rows, block.size()) || line.key.empty()) continue;
      const bool touch = line.words.size() > kWidth && !is_blank(line.words[kWidth - 1]) &&
                         !is_blank(line.words[kWidth]) &&
                         trimmed(line.words).find_first_of(" \t,") == std::string_view::npos;
      const std::vector<double> row =
          touch ? std::vector{field(line, 0, kWidth), field(line, 1, kWidth)} : numbers(line);
      if (row.size() != 2) throw error(line, "a point of a curve needs two numbers, with decimal points");
      curve.rows.push_back({row[1], row[0], line.number});
    }
    return curve;
  }

 private:
  [[nodiscard]] double number(const CardLine& line, std::string_view cell) const {
    if (const std::optional<double> value = parse_number(cell)) return *value;
    throw error(line, text("\"{}\" is not a number", cell));
  }

  const Path& file_;
  std::vector<CardLine> lines_;
};

/// A material also has curves for its hardening. Only a forming limit curve begins at a negative abscissa, and
/// stays above zero.
void keep_limit_curves(std::vector<CardCurve>& curves) {
  if (curves.size() < 2) return;
  std::erase_if(curves, [](const CardCurve& curve) {
    return std::ranges::none_of(curve.rows, [](const CardCurve::Row& row) { return row.minor < 0; }) ||
           std::ranges::any_of(curve.rows, [](const CardCurve::Row& row) { return row.major <= 0; });
  });
}

void take_measure_from_comments(CardCurve& curve) {
  for (const std::string& comment : curve.comments) {
    if (comment == kEngineeringNote) curve.strain = "engineering-percent";
    if (comment == kTrueNote || comment == kDynaformNote) curve.strain = "true";
  }
}

std::vector<CardCurve> ls_dyna_curves(const CardLines& card) {
  // No sheet stretches twentyfold, so a larger limit is in per cent.
  constexpr double kMostFraction = 3;
  std::vector<CardCurve> curves;
  for (const CardBlock block : card.blocks("*")) {
    const std::string& key = block.front().key;
    const bool is_long = key.ends_with('+') || card.has("*keywordlong=y");
    const std::string keyword = key.substr(0, key.find_first_of("+-"));
    const std::size_t head = keyword == "*define_curve_title" ? 2 : 1;
    if ((keyword != "*define_curve" && head == 1) || block.size() <= head) continue;
    const auto field = [&](std::size_t index) { return card.field(block[head], index, is_long ? 20 : 10); };
    const auto scale = [&](std::size_t index) { return field(index) == 0 ? 1 : field(index); };
    CardCurve& curve = curves.emplace_back(card.curve(block, head + 1));
    curve.name = text("{:.0f}", field(0));
    curve.named_by = "ID";
    for (CardCurve::Row& row : curve.rows) {
      row.minor = scale(2) * (row.minor + field(4));
      row.major = scale(3) * (row.major + field(5));
      if (row.major > kMostFraction) curve.usual_strain = "engineering-percent";
    }
    take_measure_from_comments(curve);
  }
  keep_limit_curves(curves);
  return curves;
}

std::vector<CardCurve> abaqus_curves(const CardLines& card) {
  std::vector<CardCurve> curves;
  std::string material;
  for (const CardBlock block : card.blocks("*")) {
    const std::string key = block.front().key + ',';
    if (const std::size_t name = key.find(",name="); key.starts_with("*material,") && name != std::string::npos)
      material = key.substr(name + 6, key.find(',', name + 1) - name - 6);
    if (!key.starts_with("*damageinitiation,") || key.find(",criterion=fld,") == std::string::npos) continue;
    const std::size_t earlier = curves.size();
    for (const CardLine& line : block.subspan(1)) {
      if (line.key.empty()) continue;
      const std::vector<double> row = card.numbers(line);
      if (row.size() < 2) throw card.error(line, "a point of a curve needs major and minor strain");
      // Further columns hold the temperature and field variables.
      std::string name = material;
      for (const double value : std::span(row).subspan(2)) name += text("{}{:g}", name.empty() ? "" : " ", value);
      if (curves.size() == earlier || curves.back().name != name)
        curves.push_back({.name = name,
                          .named_by = "material and temperature",
                          .strain = "true",
                          .comments = block.front().comments});
      curves.back().rows.push_back({row[0], row[1], line.number});
    }
  }
  return curves;
}

std::vector<CardCurve> radioss_curves(const CardLines& card) {
  constexpr std::size_t kStrainField = 8;
  std::vector<CardCurve> curves;
  std::map<std::string, std::string> measures;
  const std::vector<CardBlock> blocks = card.blocks("/");
  for (const CardBlock block : blocks) {
    const std::string& key = block.front().key;
    if (key.starts_with("/move_funct/"))
      throw card.error(block.front(), "/MOVE_FUNCT is not applied. Give a card with the final points of the curve");
    if (key.starts_with("/funct/")) {
      CardCurve& curve = curves.emplace_back(card.curve(block, 2));
      if (block.size() > 1) curve.comments.emplace(curve.comments.begin(), block[1].words);
      curve.name = key.substr(7, key.find('/', 7) - 7);
      curve.named_by = "ID";
    }
    if (!key.starts_with("/fail/fld/") || block.size() < 2) continue;
    const double measure = card.field(block[1], kStrainField, 10);
    if (measure != 0 && measure != 1)
      throw card.error(block[1], "only an Istrain of 0 or 1 is a curve of major and minor strain");
    measures[text("{:.0f}", card.field(block[1], 0, 10))] = measure == 0 ? "true" : "engineering";
  }
  if (measures.empty()) keep_limit_curves(curves);
  for (CardCurve& curve : curves) {
    if (measures.contains(curve.name)) curve.strain = measures[curve.name];
  }
  std::erase_if(curves, [&](const CardCurve& curve) { return !measures.empty() && !curve.strain; });
  return curves;
}

std::vector<CardCurve> dynaform_curves(const CardLines& card) {
  std::vector<CardCurve> curves;
  for (const CardBlock block : card.blocks("$")) {
    CardCurve& curve = curves.emplace_back(card.curve(block, 1));
    curve.name = std::to_string(curves.size());
    curve.named_by = "diagram";
    take_measure_from_comments(curve);
  }
  return curves;
}

/// A row holds its number, and minor and major strain. The next keyword ends the rows.
std::vector<CardCurve> autoform_curves(const CardLines& card) {
  constexpr std::string_view kTemperature = "temperature";
  const CardCurve blank{.named_by = "temperature", .usual_strain = "true"};
  std::vector<CardCurve> curves;
  for (const CardBlock block : card.blocks("failurecurve")) {
    curves.push_back(blank);
    for (const CardLine& line : block.subspan(1)) {
      if (line.key.empty() || line.key == "temperaturedependent") continue;
      if (line.key.starts_with(kTemperature)) {
        curves.emplace_back(blank).name = line.key.substr(kTemperature.size());
        continue;
      }
      if (line.key.front() >= 'a' && line.key.front() <= 'z') break;
      const std::vector<double> row = card.numbers(line);
      if (row.size() != 2 && row.size() != 3)
        throw card.error(line, "a point of a curve needs its number, and minor and major strain");
      curves.back().rows.push_back({row.back(), row.end()[-2], line.number});
    }
  }
  return curves;
}

}  // namespace

void add_comment(std::string_view line, std::vector<std::string>& comments) {
  // A spreadsheet adds quotes and empty cells.
  line = line.substr(0, line.find_last_not_of("\",;\t") + 1);
  line.remove_prefix(std::min(line.find_first_not_of("\"#$* \t"), line.size()));
  if (comments.empty() || !comments.back().ends_with(' ')) comments.emplace_back();
  comments.back() += line;
}

std::optional<std::vector<CardCurve>> curves_in_card(std::string_view content, const Path& file) {
  using Reader = std::vector<CardCurve> (*)(const CardLines&);
  constexpr auto kReaders =
      std::to_array<std::pair<std::string_view, Reader>>({{"*define_curve", ls_dyna_curves},
                                                          {"*keyword", ls_dyna_curves},
                                                          {"*damageinitiation", abaqus_curves},
                                                          {"*material,", abaqus_curves},
                                                          {"/funct/", radioss_curves},
                                                          {"$formlimitdiagram", dynaform_curves},
                                                          {"failurecurve", autoform_curves},
                                                          {"hardeningcurve", autoform_curves}});
  const CardLines card(content, file);
  for (const auto& [keyword, read] : kReaders) {
    if (!card.has(keyword)) continue;
    std::vector<CardCurve> curves = read(card);
    std::erase_if(curves, [](const CardCurve& curve) { return curve.rows.empty(); });
    // A table's title may read like a keyword.
    if (curves.empty() && keyword == "failurecurve" && !card.has("hardeningcurve")) break;
    return curves;
  }
  return std::nullopt;
}

}  // namespace neckline::io
