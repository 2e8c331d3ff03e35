#include "apps/report/cards.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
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
    for (const forming::CurvePoint& point : curve)
      lines += row(forming::as_stored(point.major), forming::as_stored(point.minor));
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
                      "$ It acts only with the option NLP_FAILURE or NLP2\n"
                      "$ Minor and major true strain; check that measure in your manual\n",
                      card.rows(wide_row));
}

std::string abaqus(const CardText& card) {
  return text(
      "** {}\n{}** Major and minor true strain; include it in a material\n*DAMAGE INITIATION, CRITERION=FLD\n{}",
      card.title, card.remarks_after("**"),
      card.rows([](double major, double minor) { return text("{:.5f}, {:.5f}\n", major, minor); }));
}

/// An Ifail_sh of 1 would delete a shell as soon as bending takes one layer across the curve. One of 3 tests only a
/// point on the mid-surface, which a shell with an even number of integration points does not have.
std::string radioss(const CardText& card) {
  return text(
      "{4}# For /FAIL/FLD; a shell is deleted when all its layers reach the curve\n"
      "# Minor and major true strain\n/FUNCT/{0}\n{1}\n{2}/FAIL/FLD/{0}\n"
      "#   fct_ID  Ifail_sh    I_marg fct_IDadv                Rani                Dadv   Istrain     Ixfem\n"
      "{0:10}         2         1         0{3:20.1f}{3:20.1f}         0         0\n",
      card.id, card.title, card.rows(wide_row), 0.0, card.remarks_after("#"));
}

std::string dynaform(const CardText& card) {
  return text(
      "$FORM LIMIT DIAGRAM\n$ {}\n{}$ For Dynaform's post-processor: minor and major true strain (type 0)\n{}",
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
                                  CardFormat{"table", plain_table, {".csv", ".txt", ".dat"}}};

/// Solvers read 80 columns.
constexpr std::size_t kLongestLine = 76;

/// Replaces special characters, so that no name can end its line, or start a keyword or a parameter.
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

/// Wraps the remark over several lines. Commas are removed, since a spreadsheet would start a new cell there.
void add_remark(std::vector<std::string>& remarks, std::string words) {
  std::erase(words, ',');
  for (words = plain(words); words.size() > kLongestLine;) {
    const std::size_t end = std::min(words.rfind(' ', kLongestLine), kLongestLine - 1) + 1;
    remarks.push_back(words.substr(0, end));
    words.erase(0, end);
  }
  remarks.push_back(words);
}

std::string card_title(const std::vector<Design>& designs) {
  constexpr std::size_t kLongestName = 16;
  const Design& first = designs.front();
  const bool one_material = std::ranges::count(designs, first.material, &Design::material) == std::ssize(designs);
  const std::string title = text(
      "FLC {}{}{}", std::ranges::any_of(designs, &Design::simulated) ? "(simulated) " : "",
      first.material.empty() || !one_material ? "" : text("of {} ", first.material.substr(0, kLongestName)),
      designs.size() > 1 ? text("as the lower envelope of {} campaigns", designs.size()) : "by " + first.source);
  return plain(title).substr(0, kLongestLine);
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
  if (ending.empty()) return "table";
  throw UsageError(
      text("{}: Neckline does not write {} files. Use the extension .k, .inp, .rad or .fld for a solver, .csv for "
           "a table or .html for a page; or give --format",
           file.string(), ending));
}

std::string solver_card(const std::vector<Design>& designs, const forming::Curve& curve, const std::string& format,
                        int id) {
  const auto* layout = std::ranges::find(kCardFormats, format, &CardFormat::name);
  if (layout == kCardFormats.end()) throw UsageError(text("\"{}\" is not a card format", format));
  CardText card{card_title(designs), {io::marker_of(io::Output::card)}, curve, id};
  for (const Design& design : designs) {
    if (designs.size() > 1) add_remark(card.remarks, "Campaign " + design.name);
    for (const std::string& remark : design.remarks) add_remark(card.remarks, remark);
  }
  return io::sealed(layout->write(card));
}

}  // namespace neckline::report
