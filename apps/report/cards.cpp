#include "apps/report/cards.h"

#include <algorithm>

#include "apps/report/notice_words.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/methods/paper/paper.h"
#include "io/own_files.h"

namespace neckline::report {
namespace {

/// What every format holds.
struct CardText {
  std::string title;
  std::vector<std::string> remarks;
  forming::Curve curve;
  int id;

  [[nodiscard]] std::string remarks_after(const char* mark) const {
    std::string lines;
    for (const std::string& remark : remarks) lines += text("{} {}\n", mark, remark);
    return lines;
  }

  [[nodiscard]] std::string rows(std::string (*row)(double major, double minor)) const {
    std::string lines;
    for (const forming::CurvePoint& point : curve) lines += row(point.major, point.minor);
    return lines;
  }
};

std::string wide_row(double major, double minor) { return text("{:20.5f}{:20.5f}\n", minor, major); }

std::string wide_percent_row(double major, double minor) {
  return text("{:20.4f}{:20.4f}\n", 100 * std::expm1(minor), 100 * std::expm1(major));
}

std::string define_curve(const CardText& card, const char* purpose, const std::string& rows) {
  return text(
      "*KEYWORD\n$ {}\n{}{}*DEFINE_CURVE\n"
      "$     LCID      SIDR       SFA       SFO      OFFA      OFFO    DATTYP     LCINT\n"
      "{:10}         0       1.0       1.0       0.0       0.0         0         0\n{}*END\n",
      card.title, card.remarks_after("$"), purpose, card.id, rows);
}

std::string ls_dyna(const CardText& card) {
  return define_curve(card,
                      "$ For LCFLD of MAT_ADD_EROSION and MAT_039. Not for ICFLD of MAT_037\n"
                      "$ Minor and major engineering strain in %\n",
                      card.rows(wide_percent_row));
}

std::string ls_dyna_037(const CardText& card) {
  return define_curve(card,
                      "$ For ICFLD of MAT_037. Not for LCFLD of MAT_ADD_EROSION or MAT_039\n"
                      "$ Minor and major true strain; check that measure in your manual\n",
                      card.rows(wide_row));
}

std::string abaqus(const CardText& card) {
  return text(
      "** {}\n{}** Major and minor true strain; include it in a material\n*DAMAGE INITIATION, CRITERION=FLD\n{}",
      card.title, card.remarks_after("**"),
      card.rows([](double major, double minor) { return text("{:.5f}, {:.5f}\n", major, minor); }));
}

/// An Ifail_sh of 1 would delete a shell as soon as bending takes one layer across the curve.
std::string radioss(const CardText& card) {
  return text(
      "{4}# For /FAIL/FLD; a shell is deleted when its membrane strain reaches the curve\n"
      "# Minor and major true strain\n/FUNCT/{0}\n{1}\n{2}/FAIL/FLD/{0}\n"
      "#   fct_ID  Ifail_sh    I_marg fct_IDadv                Rani                Dadv   Istrain     Ixfem\n"
      "{0:10}         3         1         0{3:20.1f}{3:20.1f}         0         0\n",
      card.id, card.title, card.rows(wide_row), 0.0, card.remarks_after("#"));
}

std::string dynaform(const CardText& card) {
  return text("$FORM LIMIT DIAGRAM\n$ {}\n{}$ For Dynaform: minor and major true strain, which is its type 0\n{}",
              card.title, card.remarks_after("$"), card.rows(wide_row));
}

std::string plain_table(const CardText& card) {
  return text("# {}\n{}minor [true],major [true]\n{}", card.title, card.remarks_after("#"),
              card.rows([](double major, double minor) { return text("{:.5f},{:.5f}\n", minor, major); }));
}

struct CardFormat {
  std::string_view name;
  std::string (*write)(const CardText&);
  std::array<const char*, 3> endings{};
};

constexpr std::array kCardFormats{CardFormat{"ls-dyna", ls_dyna, {".k", ".key", ".dyn"}},
                                  CardFormat{"ls-dyna-037", ls_dyna_037},
                                  CardFormat{"abaqus", abaqus, {".inp"}},
                                  CardFormat{"radioss", radioss, {".rad"}},
                                  CardFormat{"dynaform", dynaform, {".fld"}},
                                  CardFormat{"table", plain_table}};

constexpr Language kPlain{.plain = true};

/// Solvers read 80 columns.
constexpr std::size_t kLongestLine = 76;

/// Plain letters, so that no name can end its line, or start a keyword or a parameter.
std::string plain(std::string words) {
  std::ranges::replace_if(
      words,
      [](unsigned char c) {
        return c > 'z' || (std::isalnum(c) == 0 &&
                           std::string_view(" .-+_():;%'").find(static_cast<char>(c)) == std::string_view::npos);
      },
      '_');
  return words;
}

/// Over as many lines as it needs. It has no comma, after which a spreadsheet would start a cell.
void add_remark(std::vector<std::string>& remarks, std::string words) {
  std::erase(words, ',');
  for (words = plain(words); words.size() > kLongestLine;) {
    const std::size_t end = std::min(words.rfind(' ', kLongestLine), kLongestLine - 1) + 1;
    remarks.push_back(words.substr(0, end));
    words.erase(0, end);
  }
  remarks.push_back(words);
}

std::string card_title(const StoredResult& result, const std::string& source, double margin) {
  constexpr std::size_t kLongestName = 16;
  const std::string title =
      text("FLC {}{}by {}{}", result.simulated ? "(simulated) " : "",
           result.material.empty() ? "" : text("of {} ", result.material.substr(0, kLongestName)), source,
           margin > 0 ? text(" less {:g}", margin) : "");
  return plain(title).substr(0, kLongestLine);
}

std::vector<std::string> about_the_sheet(const StoredResult& result) {
  std::vector<std::string> facts{std::isnan(result.thickness_mm) ? "Thickness: not given"
                                                                 : text("Thickness: {:g} mm", result.thickness_mm)};
  if (!result.batch.empty()) facts.push_back("Batch: " + result.batch);
  if (!result.rolling_direction.empty()) facts.push_back("Rolling direction: " + result.rolling_direction);
  return facts;
}

/// The curve on the surface that is asked for.
forming::Curve fit_curve(const StoredResult& result, const forming::CurveSet& set, const std::string& reading,
                         const CardOptions& options) {
  std::vector<std::string> lacks = what_is_lacking(set.points, options.design);
  if (const forming::Notices gaps = set.gaps(); !gaps.empty() && !options.accept_gaps) {
    for (const forming::Notice& gap : gaps) lacks.push_back(words_of(gap, kPlain));
    lacks.emplace_back(
        "The curve may be too high there. Add or repeat those tests, exclude a specimen that is faulty, or give "
        "--accept-gaps.");
  }
  try {
    forming::Curve curve =
        result.on_surface(set, reading, options.mid_surface ? forming::Surface::mid : forming::Surface::outer);
    if (lacks.empty()) return curve;
  } catch (const InputError& error) {
    lacks.emplace_back(error.what());
  }
  std::string message = "no card was written.";
  for (const std::string& lack : lacks) message += "\n  " + lack;
  throw Error(message);
}

}  // namespace

std::vector<std::string> card_formats() {
  std::vector<std::string> names(kCardFormats.size());
  std::ranges::transform(kCardFormats, names.begin(), &CardFormat::name);
  return names;
}

std::string card_format_for(const io::Path& file) {
  const std::string ending = lower_case(file.extension().string());
  for (const CardFormat& format : kCardFormats) {
    if (std::ranges::any_of(format.endings, [&](const char* own) { return own != nullptr && own == ending; }))
      return std::string(format.name);
  }
  return "table";
}

Card solver_card(const StoredResult& result, const std::string& format, const CardOptions& options) {
  const auto* layout = std::ranges::find(kCardFormats, format, &CardFormat::name);
  if (layout == kCardFormats.end()) throw UsageError(text("\"{}\" is no format of a card", format));
  const std::string method =
      !options.method.empty() ? options.method : (options.quantile ? forming::kPaper : result.certified);
  if (options.quantile &&
      (method != forming::kPaper || std::ranges::count(forming::kQuantiles, *options.quantile) == 0))
    throw UsageError("only `paper` has quantiles, and they are 0.05, 0.25, 0.5, 0.75 and 0.95");
  const std::string reading = options.quantile ? forming::quantile_name(*options.quantile) : "";
  if (options.fractures.value_or("omit") != "omit" && options.fractures != "include")
    throw UsageError("--fractures must be include or omit");
  const forming::CurveSet set = result.curves_of(method, reading, options.fractures != "omit");
  const forming::DesignCurve design =
      design_curve(fit_curve(result, set, reading, options), set.gaps(), options.design);

  CardText card{.title = card_title(result, reading.empty() ? method : reading, options.design.margin),
                .remarks = {io::marker_of(io::Output::card)},
                .curve = design.points,
                .id = options.id};
  for (const std::string& fact : about_the_sheet(result)) add_remark(card.remarks, fact);
  add_remark(card.remarks,
             text("Method: {} on the {}", method, options.mid_surface ? "mid-surface" : "outer surface"));
  if (const forming::Curve cracks = result.curves_of(method, reading).fractures;
      !cracks.empty() && set.fractures.empty()) {
    for (const forming::CurvePoint& crack : cracks)
      add_remark(card.remarks, "Cracked without a neck and left out: " + crack.geometry);
  }
  for (const std::string& treatment : design.treatments) add_remark(card.remarks, treatment);
  for (const std::string& decision : result.set_by_hand) add_remark(card.remarks, "Set by hand for " + decision);
  if (result.comparison) add_remark(card.remarks, words_of(*result.comparison, kPlain));
  std::vector<std::string> cautions;
  for (const forming::Notice& notice : set.notices) {
    const bool grave = notice.is_gap() || notice.is_outdated();
    if (notice.is_handed_over()) add_remark(card.remarks, (grave ? "CAUTION: " : "") + words_of(notice, kPlain));
    if (grave) cautions.push_back(words_of(notice, kPlain));
  }
  return {io::sealed(layout->write(card)), cautions};
}

}  // namespace neckline::report
