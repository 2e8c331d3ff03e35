#include "apps/report/cards.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/methods/paper/paper.h"

namespace neckline::report {
namespace {

using forming::CurvePoint;

/// A solver needs minor strains that still rise as they are printed.
constexpr double kLeastMinorStep = 2e-5;

std::string reading_of(const StoredResult& result, const CardOptions& options) {
  const std::string method =
      !options.method.empty() ? options.method : (options.quantile ? forming::kPaper : result.default_method);
  if (options.quantile &&
      (method != forming::kPaper || std::ranges::count(forming::kQuantiles, *options.quantile) == 0))
    throw UsageError("only `paper` has quantiles, and they are 0.05, 0.25, 0.5, 0.75 and 0.95");
  std::string reading = options.quantile ? forming::quantile_name(*options.quantile) : method;
  if (!result.curves.contains(reading))
    throw UsageError(text("{}: has no curve of \"{}\"", result.file.string(), method));
  return reading;
}

void add_fractures(forming::Curve& curve, const forming::Curve& fractures) {
  for (const CurvePoint& fracture : fractures) {
    const auto necked = std::ranges::find(curve, fracture.geometry, &CurvePoint::geometry);
    if (necked == curve.end()) {
      curve.push_back(fracture);
      continue;
    }
    const double share = fracture.specimens / (0.0 + fracture.specimens + necked->specimens);
    necked->major = std::lerp(necked->major, fracture.major, share);
    necked->minor = std::lerp(necked->minor, fracture.minor, share);
  }
  std::ranges::stable_sort(curve, {}, &CurvePoint::minor);
}

forming::Curve card_curve(const StoredResult& result, const CardOptions& options) {
  if (!(options.margin >= 0 && options.margin < 1))
    throw UsageError("--margin is a true strain from 0 to 1, such as 0.1");
  if (options.fractures && options.fractures != "include" && options.fractures != "omit")
    throw UsageError("--fractures must be include or omit");
  forming::Curve points = result.curves.at(reading_of(result, options)), curve;
  if (!result.fractures.empty() && !options.fractures) {
    throw Error(
        text("{} cracked without a neck, so its last strain is no necking limit. Give --fractures include to take "
             "it into the "
             "curve, or --fractures omit to leave it out",
             result.fractures.front().geometry));
  }
  if (options.fractures == "include") add_fractures(points, result.fractures);
  for (CurvePoint& point : points) {
    point.major -= options.margin;
    if (!(point.major > 0)) throw UsageError(text("the margin leaves no strain for {}", point.geometry));
    if (curve.empty() || point.minor - curve.back().minor >= kLeastMinorStep) curve.push_back(point);
    curve.back().major = std::min(curve.back().major, point.major);
  }
  if (curve.size() < 2)
    throw InputError(text("{}: a curve needs two geometries, and it has {}", result.file.string(), curve.size()));
  for (const std::optional<double>& end : {options.extend_left, options.extend_right}) {
    if (end && !(std::abs(*end) <= 2)) throw UsageError("a curve is extended to a true minor strain from -2 to 2");
  }
  if (const double left = options.extend_left.value_or(HUGE_VAL); left < curve.front().minor - kLeastMinorStep)
    curve.insert(curve.begin(), {.major = curve.front().major + curve.front().minor - left, .minor = left});
  if (const double right = options.extend_right.value_or(-HUGE_VAL); right > curve.back().minor + kLeastMinorStep)
    curve.push_back({.major = curve.back().major, .minor = right});
  return curve;
}

/// One line of plain letters that begins with our own words, so that no name can start a keyword or a parameter.
std::string card_title(const StoredResult& result, const CardOptions& options) {
  constexpr std::size_t kLongestName = 16, kLongestTitle = 76;
  std::string title = text("FLC {}{}by {}", result.simulated ? "(simulated) " : "",
                           result.material.empty() ? "" : text("of {} ", result.material.substr(0, kLongestName)),
                           reading_of(result, options));
  if (options.margin > 0) title += text(" less {:g}", options.margin);
  std::ranges::replace_if(
      title,
      [](unsigned char c) {
        return c > 'z' || (std::isalnum(c) == 0 &&
                           std::string_view(" .-+_()").find(static_cast<char>(c)) == std::string_view::npos);
      },
      '_');
  return title.substr(0, kLongestTitle);
}

}  // namespace

std::string card_caution(const StoredResult& result, const CardOptions& options) {
  return result.caution_about(reading_of(result, options));
}

std::string solver_card(const StoredResult& result, const std::string& format, const CardOptions& options) {
  const forming::Curve curve = card_curve(result, options);
  const std::string title = card_title(result, options);
  const std::string caution = card_caution(result, options);
  const auto remark = [&](const char* mark) { return caution.empty() ? "" : text("{} {}\n", mark, caution); };
  const auto rows = [&](const auto& row) {
    std::string lines;
    for (const CurvePoint& point : curve) lines += row(point.major, point.minor);
    return lines;
  };
  if (format == "ls-dyna") {
    return text(
        "*KEYWORD\n$ {}\n{}$ For LCFLD of MAT_ADD_EROSION: minor and major engineering strain in %\n*DEFINE_CURVE\n"
        "$     LCID      SIDR       SFA       SFO      OFFA      OFFO    DATTYP     LCINT\n"
        "{:10}         0       1.0       1.0       0.0       0.0         0         0\n{}*END\n",
        title, remark("$"), options.id, rows([](double major, double minor) {
          return text("{:20.4f}{:20.4f}\n", 100 * std::expm1(minor), 100 * std::expm1(major));
        }));
  }
  if (format == "abaqus") {
    return remark("**") +
           text(
               "** {}\n** Major and minor true strain; include it in a material\n*DAMAGE INITIATION, "
               "CRITERION=FLD\n{}",
               title, rows([](double major, double minor) { return text("{:.5f}, {:.5f}\n", major, minor); }));
  }
  if (format == "radioss") {
    return remark("#") +
           text(
               "# Minor and major true strain\n/FUNCT/{0}\n{1}\n{2}/FAIL/FLD/{0}\n"
               "#   fct_ID  Ifail_sh    I_marg fct_IDadv                Rani                Dadv   Istrain     "
               "Ixfem\n"
               "{0:10}         1         1         0{3:20.1f}{3:20.1f}         0         0\n",
               options.id, title,
               rows([](double major, double minor) { return text("{:20.5f}{:20.5f}\n", minor, major); }), 0.0);
  }
  return remark("#") + text("# {}\nminor [true],major [true]\n{}", title,
                            rows([](double major, double minor) { return text("{:.5f},{:.5f}\n", minor, major); }));
}

}  // namespace neckline::report
