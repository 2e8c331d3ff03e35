#include "apps/report/cards.h"

#include <algorithm>

#include "apps/report/stored_curve.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/own_files.h"
#include "io/solver_card.h"

namespace neckline::report {
namespace {

/// What every format holds.
struct CardText {
  std::string title;
  std::vector<std::string> remarks;
  forming::Curve curve;
  int id = 0;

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

constexpr const char* kCurveFields = "LCID      SIDR       SFA       SFO      OFFA      OFFO    DATTYP     LCINT";
constexpr const char* kFailureFields =
    "fct_ID  Ifail_sh    I_marg fct_IDadv                Rani                Dadv   Istrain     Ixfem";

/// LS-DYNA resamples a curve at LCINT equal steps. With the default of 100 it would cut across the minimum.
std::string define_curve(const CardText& card, const std::string& rows) {
  constexpr int kSamples = 10000;
  return text(
      "*KEYWORD\n$ {}\n{}*DEFINE_CURVE\n$     {}\n{:10}         0       1.0       1.0       0.0       0.0         "
      "0{:10}\n{}*END\n",
      card.title, card.remarks_after("$"), kCurveFields, card.id, kSamples, rows);
}

/// A solver joins the points by straight lines in its own measure. This halves each line until it is straight in
/// engineering strain too.
forming::Curve for_engineering_lines(forming::Curve curve) {
  constexpr double kMostBulge = 2e-4;
  for (std::size_t i = 1; i < curve.size();) {
    const forming::CurvePoint &left = curve[i - 1], &right = curve[i];
    const forming::CurvePoint middle{.major = (left.major + right.major) / 2,
                                     .minor = (left.minor + right.minor) / 2};
    const double share = std::expm1(middle.minor - left.minor) / std::expm1(right.minor - left.minor),
                 on_line = std::log(std::lerp(std::exp(left.major), std::exp(right.major), share));
    if (std::abs(on_line - middle.major) > kMostBulge && middle.minor - left.minor > forming::kLeastMinorStep / 2) {
      curve.insert(curve.begin() + static_cast<std::ptrdiff_t>(i), middle);
    } else {
      ++i;
    }
  }
  return curve;
}

std::string ls_dyna(const CardText& card) {
  return define_curve(card, CardText{.curve = for_engineering_lines(card.curve)}.rows(wide_percent_row));
}

std::string ls_dyna_037(const CardText& card) { return define_curve(card, card.rows(wide_row)); }

std::string abaqus(const CardText& card) {
  return text("** {}\n{}*DAMAGE INITIATION, CRITERION=FLD\n{}", card.title, card.remarks_after("**"),
              card.rows([](double major, double minor) { return text("{:.5f}, {:.5f}\n", major, minor); }));
}

/// An Ifail_sh of 1 would delete a shell as soon as bending takes one layer across the curve. One of 3 tests only a
/// point on the mid-surface, which a shell with an even number of integration points does not have.
std::string radioss(const CardText& card) {
  return text(
      "{4}/FUNCT/{0}\n{1}\n{2}/FAIL/FLD/{0}\n#   {5}\n{0:10}         2         1         0{3:20.1f}{3:20.1f}       "
      "  0         0\n",
      card.id, card.title, card.rows(wide_row), 0.0, card.remarks_after("#"), kFailureFields);
}

std::string dynaform(const CardText& card) {
  return text("$FORM LIMIT DIAGRAM\n$ {}\n{}{}", card.title, card.remarks_after("$"), card.rows(wide_row));
}

std::string plain_table(const CardText& card) {
  return text("# {}\n{}minor [true],major [true]\n{}", card.title, card.remarks_after("#"),
              card.rows([](double major, double minor) { return text("{:.5f},{:.5f}\n", minor, major); }));
}

struct CardFormat {
  std::string_view name;
  std::string (*write)(const CardText&);
  std::array<const char*, 3> endings{};
  /// Comments that follow the remarks.
  std::array<std::string_view, 4> notes{};
};

constexpr std::array kCardFormats{
    CardFormat{"ls-dyna",
               ls_dyna,
               {".k", ".key", ".dyn"},
               {"For LCFLD of MAT_ADD_EROSION and MAT_039. Not for ICFLD of MAT_037",
                "Set NUMFIP to -100 in MAT_ADD_EROSION. With 1 bending deletes a shell",
                "OpenRadioss ignores this curve. Give it the .rad card", io::kEngineeringNote}},
    CardFormat{"ls-dyna-037",
               ls_dyna_037,
               {},
               {"For ICFLD of MAT_037. Not for LCFLD of MAT_ADD_EROSION or MAT_039",
                "It acts only with the option NLP_FAILURE or NLP2",
                "OpenRadioss misreads this curve. Give it the .rad card", io::kTrueNote}},
    CardFormat{"abaqus", abaqus, {".inp"}, {"Major and minor true strain; include it in a material"}},
    CardFormat{
        "radioss",
        radioss,
        {".rad"},
        {"For /FAIL/FLD; a shell is deleted when all its layers reach the curve", "Minor and major true strain"}},
    CardFormat{"dynaform", dynaform, {".fld"}, {io::kDynaformNote}},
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
  // A blank at the end of a line says that it goes on.
  words = plain(words);
  for (words.erase(words.find_last_not_of(' ') + 1); words.size() > kLongestLine;) {
    const std::size_t end = std::min(words.rfind(' ', kLongestLine - 1), kLongestLine - 1) + 1;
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

bool is_format_note(const std::string& comment) {
  return comment == kCurveFields || std::ranges::any_of(kCardFormats, [&](const CardFormat& format) {
           return std::ranges::count(format.notes, comment) > 0;
         });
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
  for (forming::CurvePoint& point : card.curve)
    point = {"", forming::as_stored(point.major), forming::as_stored(point.minor)};
  for (const Design& design : designs) {
    if (designs.size() > 1) add_remark(card.remarks, "Campaign " + design.name);
    // A name that cannot be written as it is would be read back as another material.
    if (const std::string line = text("{}{}", kMaterialMark, design.material);
        !design.material.empty() && plain(line) == line && line.size() <= kLongestLine && !line.ends_with(' '))
      card.remarks.push_back(line);
    for (const std::string& remark : design.remarks) add_remark(card.remarks, remark);
  }
  for (const std::string_view note : layout->notes) {
    if (!note.empty()) card.remarks.emplace_back(note);
  }
  return io::sealed(layout->write(card));
}

}  // namespace neckline::report
