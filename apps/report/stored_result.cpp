#include "apps/report/stored_result.h"

#include <algorithm>

#include "apps/report/json.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/specimen/specimen_names.h"
#include "io/curve_table.h"
#include "io/dic/text_table.h"

namespace neckline::report {
namespace {

using forming::Curve;

constexpr std::size_t kMostResultBytes = 256 << 20;
constexpr int kDeepestNesting = 16;

/// NaN for one that is null or absent.
double number_in(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<double>() : NAN;
}

Curve curve_in(const Json& points) {
  Curve curve;
  for (const Json& point : points)
    curve.push_back({.geometry = point.at("geometry"),
                     .major = point.at("major"),
                     .minor = point.at("minor"),
                     .major_deviation = number_in(point, "major_deviation"),
                     .uncertainty = number_in(point, "uncertainty"),
                     .specimens = point.at("specimens")});
  std::ranges::stable_sort(curve, {}, &forming::CurvePoint::minor);
  return curve;
}

std::vector<double> numbers_in(const Json& list) {
  std::vector<double> numbers;
  for (const Json& value : list) numbers.push_back(value.is_null() ? NAN : value.get<double>());
  return numbers;
}

forming::Limit limit_in(const Json& limit) { return {.major = limit.at("major"), .minor = limit.at("minor")}; }

forming::Onset onset_in(const Json& json) {
  if (json.at("status") != name_of(forming::Status::necked))
    return {.status = json["status"] == name_of(forming::Status::no_neck) ? forming::Status::no_neck
                                                                          : forming::Status::invalid};
  forming::Onset onset{
      .status = forming::Status::necked, .limit = limit_in(json), .uncertainty = number_in(json, "uncertainty")};
  const Json readings = json.value("readings", Json::object());
  for (const auto& [name, limit] : readings.items()) onset.other_limits[name] = limit_in(limit);
  return onset;
}

forming::SpecimenResult specimen_in(const Json& json) {
  forming::SpecimenResult specimen{.entry = {.name = json.at("name"), .geometry = json.value("geometry", "")},
                                   .left_out = json.value("left_out", ""),
                                   .thickness_mm = number_in(json, "thickness")};
  if (!json.contains("strain_path")) return specimen;
  specimen.core_path = {numbers_in(json["strain_path"].at("major")), numbers_in(json["strain_path"].at("minor"))};
  specimen.ending = {.last_valid_stage = json.value("last_valid_stage", 0),
                     .cracked = json.value("cracked", false)};
  const Json curvature = json.value("curvature", Json::object()), methods = json.value("methods", Json::object());
  specimen.curvature = {number_in(curvature, "major"), number_in(curvature, "minor")};
  for (const auto& [name, onset] : methods.items()) specimen.methods[name] = onset_in(onset);
  return specimen;
}

std::vector<std::string> unevaluated_in(const Json& result) {
  std::vector<std::string> names;
  for (const Json& entry : result.value("excluded", Json::array())) names.push_back(entry.at("name"));
  for (const Json& entry : result.value("left_out", Json::array())) {
    if (entry.value("missed", false)) names.push_back(entry.at("name"));
  }
  return names;
}

/// Rows of one geometry are its repeats. Those of none are points of their own.
forming::Reference table_reference(const io::Path& file, const std::optional<std::string>& strain) {
  forming::Reference reference{.file = file.string()};
  for (const io::LimitRow& row : io::read_curve_table(file, strain)) {
    if (!row.material.empty()) reference.material = row.material;
    add_point(reference.curves[row.method],
              {.geometry = row.method.empty() ? forming::read_name(row.geometry).geometry : row.geometry,
               .major = row.major,
               .minor = row.minor,
               .major_deviation = row.major_deviation,
               .specimens = row.specimens});
  }
  return reference;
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
    default_fractures_ = curve_in(json.value("fractures", Json::array()));
    if (json.contains("lower")) assurance = {json["lower"].at("share"), json["lower"].at("confidence")};
    batch = json.value(Json::json_pointer("/provenance/settings/batch"), "");
    for (const Json& specimen : json.at("specimens")) {
      const forming::StrainPath& strains = specimens_.emplace_back(specimen_in(specimen)).core_path;
      if (!specimen.contains("strain_path")) continue;
      if (strains.major.size() != strains.minor.size()) throw refusal("has a damaged strain path");
      material = specimen.at("material");
      simulated = simulated || specimen.at("simulated");
      rolling_direction = specimen.value("rolling_direction", "");
      // The first release guessed one where none was given.
      if (!specimen.value("thickness_assumed", false)) thickness_mm = specimens_.back().thickness_mm;
      paths.push_back({specimen.at("name"), numbers_in(specimen.value("time", Json::array())), strains});
    }
    geometries = tested_geometries(specimens_, unevaluated_in(json));
  } catch (const Json::exception& error) {
    throw refusal(text("is not a whole result of Neckline: {}", error.what()));
  }
}

Curve StoredResult::curve_of(const std::string& method, const std::string& reading,
                             forming::Surface surface) const {
  const auto stored = curves.find(reading.empty() ? method : reading);
  if (stored == curves.end()) throw UsageError(text("{}: has no curve of \"{}\"", file.string(), method));
  if (surface == forming::Surface::outer) return stored->second;
  Curve curve = limit_curve(specimens_, method, reading, surface);
  if (curve.size() != stored->second.size())
    throw InputError(text("{}: does not hold the sheet's curvature", file.string()));
  return curve;
}

Curve StoredResult::fractures_of(const std::string& method, forming::Surface surface) const {
  return method == default_method && surface == forming::Surface::outer
             ? default_fractures_
             : fracture_points(specimens_, method, surface);
}

std::string StoredResult::caution_about(const std::string& method) const {
  if (!by_earlier_rule_ || (method != forming::kNetwork && method != forming::kRateRatio)) return {};
  return "too high to design with: by an earlier definition of the onset. Evaluate again";
}

forming::Reference read_reference(const io::Path& path, const std::optional<std::string>& strain) {
  if (io::is_text_file(path)) return table_reference(path, strain);
  const StoredResult stored(path);
  if (std::ranges::all_of(stored.curves, [](const auto& entry) { return entry.second.empty(); }))
    throw InputError(text("{}: holds no curve to compare with", path.string()));
  forming::Reference reference{.file = path.string(),
                               .material = stored.material,
                               .thickness_mm = stored.thickness_mm,
                               .curves = stored.curves};
  for (const auto& [method, curve] : stored.curves) {
    if (std::string flaw = stored.caution_about(method); !flaw.empty()) reference.flaws[method] = std::move(flaw);
  }
  return reference;
}

}  // namespace neckline::report
