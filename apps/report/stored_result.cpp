#include "apps/report/stored_result.h"

#include <algorithm>

#include "apps/report/json.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_table.h"

namespace neckline::report {
namespace {

using forming::Curve;

constexpr std::size_t kMostResultBytes = 256 << 20;
constexpr int kDeepestNesting = 16;
/// No sheet stretches twentyfold.
constexpr double kMostLimit = 3;

Curve curve_in(const Json& points) {
  Curve curve;
  for (const Json& point : points)
    curve.push_back({.geometry = point.at("geometry"),
                     .major = point.at("major"),
                     .minor = point.at("minor"),
                     .specimens = point.at("specimens")});
  std::ranges::stable_sort(curve, {}, &forming::CurvePoint::minor);
  return curve;
}

std::vector<double> numbers_in(const Json& list) {
  std::vector<double> numbers;
  for (const Json& value : list) numbers.push_back(value.is_null() ? NAN : value.get<double>());
  return numbers;
}

Curve table_curve(const io::Path& file, const std::optional<std::string>& strain) {
  const io::Settings settings{.strain = strain};
  io::check(settings);
  const io::PointTable table = io::read_text_table(file, settings);
  if (!io::is_history(table)) throw table.refusal("is not a table of major and minor strain");
  if (const auto measures = possible_measures(table, settings); measures.front().kind != measures.back().kind)
    throw table.refusal(
        "does not say which measure its strains are in. Give --compare-strain true or engineering, with -percent "
        "added if they are in %");
  const io::StrainMeasure measure = stated_measure(table, settings);
  Curve curve;
  for (int row = 0; row < table.rows; ++row) {
    const auto [major, minor] = measure.of(table, row);
    if (!(major > 0 && major < kMostLimit && minor <= major + 0.01 && minor > -kMostLimit))
      throw table.refusal("these are no limit strains. Is one missing, are the two swapped, or are they in %?",
                          row);
    curve.push_back({.major = major, .minor = minor});
  }
  std::ranges::stable_sort(curve, {}, &forming::CurvePoint::minor);
  return curve;
}

}  // namespace

StoredResult::StoredResult(io::Path path) : file(std::move(path)) {
  if (std::filesystem::is_directory(file)) file /= "result.json";
  const auto refusal = [&](std::string_view cause) { return InputError(text("{}: {}", file.string(), cause)); };
  if (std::error_code absent; std::filesystem::file_size(file, absent) > kMostResultBytes && !absent)
    throw refusal("is larger than 256 MiB, which is the limit");
  try {
    const Json json =
        Json::parse(io::read_bytes(file, kMostResultBytes), [&](int depth, Json::parse_event_t, Json&) {
          if (depth > kDeepestNesting) throw refusal("is nested too deeply to be a result");
          return true;
        });
    if (json.at("format") != 1) throw refusal("was written by a newer Neckline");
    by_earlier_rule_ = json.value("onset_rule", 1) < forming::kRuleVersion;
    default_method = json.at("default_method");
    for (const char* group : {"curves", "paper_curves"}) {
      const Json found = json.value(group, Json::object());
      for (const auto& [name, points] : found.items()) curves[name] = curve_in(points);
    }
    if (!curves.contains(default_method)) throw refusal("has no curve of its default method");
    fractures = curve_in(json.value("fractures", Json::array()));
    for (const Json& specimen : json.at("specimens")) {
      if (!specimen.contains("strain_path")) continue;
      material = specimen.at("material");
      simulated = simulated || specimen.at("simulated");
      const Json& strains = specimen["strain_path"];
      paths.push_back({specimen.at("name"),
                       numbers_in(specimen.value("time", Json::array())),
                       {numbers_in(strains.at("major")), numbers_in(strains.at("minor"))}});
      if (strains["major"].size() != strains["minor"].size()) throw refusal("has a damaged strain path");
    }
  } catch (const Json::exception& error) {
    throw refusal(text("is not a whole result of Neckline: {}", error.what()));
  }
}

std::string StoredResult::caution_about(const std::string& method) const {
  if (!by_earlier_rule_ || (method != forming::kNetwork && method != forming::kRateRatio)) return {};
  return "too high to design with: by an earlier definition of the onset. Evaluate again";
}

Comparison read_comparison(const io::Path& path, const std::optional<std::string>& strain) {
  Comparison comparison{path.string()};
  if (io::is_text_file(path)) {
    comparison.curve = table_curve(path, strain);
  } else {
    const StoredResult stored(path);
    comparison.curve = stored.curves.at(stored.default_method);
    comparison.caution = stored.caution_about(stored.default_method);
  }
  if (comparison.curve.empty()) throw InputError(text("{}: holds no curve to compare with", path.string()));
  return comparison;
}

std::vector<Difference> differences(const Curve& own, const Curve& other) {
  std::vector<Difference> rows;
  for (const forming::CurvePoint& point : own) {
    const auto same = std::ranges::find(other, point.geometry, &forming::CurvePoint::geometry);
    rows.push_back({point.geometry, point.major, same != other.end() ? same->major : major_at(other, point.minor)});
  }
  return rows;
}

}  // namespace neckline::report
