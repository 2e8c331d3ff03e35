#include "apps/report/stored_result.h"

#include <algorithm>

#include "apps/report/json.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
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
  onset.doubts = json.value("doubts", onset.doubts);
  // Earlier results have other words for this doubt.
  std::ranges::replace(onset.doubts, "Neckline's own rule sees no neck before the crack", forming::kRuleSeesNoNeck);
  const Json readings = json.value("readings", Json::object());
  for (const auto& [name, limit] : readings.items()) onset.other_limits[name] = limit_in(limit);
  return onset;
}

forming::SpecimenResult specimen_in(const Json& json) {
  forming::SpecimenResult specimen{.entry = {.name = json.at("name"), .geometry = json.value("geometry", "")},
                                   .error = json.value("error", ""),
                                   .default_method = json.value("default_method", forming::kNetwork),
                                   .left_out = json.value("left_out", ""),
                                   .thickness_mm = number_in(json, "thickness")};
  if (!json.contains("strain_path")) return specimen;
  specimen.core_path = {numbers_in(json["strain_path"].at("major")), numbers_in(json["strain_path"].at("minor"))};
  specimen.ending = {.last_valid_stage = json.value("last_valid_stage", 0),
                     .cracked = json.value("cracked", false)};
  specimen.set_by_hand = json.value("set_by_hand", specimen.set_by_hand);
  for (const Json& name : json.value("warnings", Json::array())) {
    const std::size_t flaw =
        std::ranges::find(forming::kFlawNames, name.get<std::string>()) - forming::kFlawNames.begin();
    if (flaw < forming::kFlawNames.size()) specimen.flaws.push_back(static_cast<forming::Flaw>(flaw));
  }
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

/// Rows with the same geometry are repeats. Each row without a geometry is a separate point.
forming::Reference table_reference(const io::Path& file, const std::optional<std::string>& strain) {
  forming::Reference reference;
  std::string material;
  for (const io::LimitRow& row : io::read_curve_table(file, strain)) {
    // A spreadsheet often names the material in its first row only.
    if (!row.material.empty()) material = lower_case(row.material);
    add_point(reference.curves[material][row.method],
              {.geometry = row.method.empty() ? forming::read_name(row.geometry).geometry : row.geometry,
               .major = row.major,
               .minor = row.minor,
               .major_deviation = row.major_deviation,
               .specimens = row.specimens});
  }
  return reference;
}

forming::Comparison comparison_in(const Json& json) {
  forming::Comparison comparison{.file = json.at("file"), .tolerance = number_in(json, "tolerance")};
  for (const forming::Verdict verdict : {forming::Verdict::accepted, forming::Verdict::rejected}) {
    if (json.at("verdict") == name_of(verdict)) comparison.verdict = verdict;
  }
  return comparison;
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
    rule_ = json.value("onset_rule", 1);
    default_method = json.at("default_method");
    for (const char* group : {"curves", "paper_curves"}) {
      const Json found = json.value(group, Json::object());
      for (const auto& [name, points] : found.items()) curves_[name] = curve_in(points);
    }
    if (!curves_.contains(default_method)) throw refusal("has no curve of its default method");
    default_fractures_ = curve_in(json.value("fractures", Json::array()));
    certified = json.value(Json::json_pointer("/summary/method"), default_method);
    if (json.contains(Json::json_pointer("/comparison/verdict"))) comparison = comparison_in(json["comparison"]);
    for (const Json& entry : json.value("excluded", Json::array()))
      set_by_hand.push_back(text("{}: left out; {}", entry.value("name", ""), entry.value("reason", "")));
    if (json.contains("lower")) tolerance_bound = {json["lower"].at("share"), json["lower"].at("confidence")};
    batch = json.value(Json::json_pointer("/provenance/settings/batch"), "");
    for (const Json& specimen : json.at("specimens")) {
      const forming::StrainPath& strains = specimens_.emplace_back(specimen_in(specimen)).core_path;
      if (!specimen.contains("strain_path")) continue;
      if (strains.major.size() != strains.minor.size()) throw refusal("has a damaged strain path");
      const std::string& name = specimens_.back().entry.name;
      for (const std::string& words : specimens_.back().set_by_hand)
        set_by_hand.push_back(text("{}: {}", name, words));
      for (const char* method : {forming::kNetwork, forming::kRateRatio}) {
        const Json onset = specimen.value(Json::json_pointer(text("/methods/{}", method)), Json::object());
        if (rule_ < forming::kRuleVersion && !specimen.contains("left_out") &&
            number_in(onset, "neck_depth_percent") > forming::OnsetRule().depth_percent)
          too_deep_[method].push_back(name);
      }
      material = specimen.at("material");
      simulated = simulated || specimen.at("simulated");
      rolling_direction = specimen.value("rolling_direction", "");
      // The first release guessed a thickness if none was given.
      if (!specimen.value("thickness_assumed", false)) thickness_mm = specimens_.back().thickness_mm;
      paths.push_back({specimen.at("name"), numbers_in(specimen.value("time", Json::array())), strains});
    }
    unevaluated_ = unevaluated_in(json);
  } catch (const Json::parse_error& error) {
    throw refusal(error.byte <= 1
                      ? "is not a result of Neckline. Give the output folder of `flc`, or its result.json"
                      : "is not a complete result of Neckline. Evaluate the campaign again");
  } catch (const Json::exception& error) {
    throw refusal(text("is not a complete result of Neckline: {}", error.what()));
  }
}

forming::CurveSet StoredResult::curves_of(const std::string& method, const std::string& reading,
                                          bool with_cracks) const {
  const auto stored = curves_.find(reading.empty() ? method : reading);
  if (stored == curves_.end()) throw UsageError(text("{}: has no curve of \"{}\"", file.string(), method));
  const Curve cracks = method == default_method ? default_fractures_ : fracture_points(specimens_, method);
  forming::CurveSet set(method, stored->second, with_cracks ? cracks : Curve(), specimens_, unevaluated_);
  if (rule_ == 1 && (method == forming::kNetwork || method == forming::kRateRatio))
    set.notices.push_back({forming::Notice::earlier_rule});
  if (too_deep_.contains(method)) add_notice(set.notices, forming::Notice::deep_groove, too_deep_.at(method));
  std::ranges::stable_sort(set.notices, {}, &forming::Notice::kind);
  return set;
}

Curve StoredResult::on_surface(const forming::CurveSet& set, const std::string& reading,
                               forming::Surface surface) const {
  if (surface == forming::Surface::outer) return set.points;
  Curve curve =
      whole_curve(limit_curve(specimens_, set.method, reading, surface),
                  set.fractures.empty() ? Curve() : fracture_points(specimens_, set.method, surface), specimens_);
  if (curve.size() != set.points.size())
    throw InputError(text("{}: does not hold the curvature and the strain paths of its specimens", file.string()));
  return curve;
}

std::vector<std::string> StoredResult::failed() const {
  std::vector<std::string> names;
  for (const forming::SpecimenResult& specimen : specimens_) {
    if (!specimen.error.empty()) names.push_back(specimen.entry.name);
  }
  return names;
}

forming::Reference StoredResult::as_reference() const {
  if (std::ranges::all_of(curves_, [](const auto& entry) { return entry.second.empty(); }))
    throw InputError(text("{}: holds no curve to compare with", file.string()));
  forming::Reference reference{.thickness_mm = thickness_mm};
  for (const auto& [method, limits] : curves_) {
    const forming::CurveSet set = curves_of(method);
    reference.curves[lower_case(material)][method] = set.points;
    if (std::ranges::any_of(set.notices, &forming::Notice::is_outdated)) reference.outdated.push_back(method);
  }
  return reference;
}

forming::Reference read_reference(const io::Path& path, const std::optional<std::string>& strain) {
  forming::Reference reference =
      io::is_text_file(path) ? table_reference(path, strain) : StoredResult(path).as_reference();
  reference.file = path.string();
  return reference;
}

}  // namespace neckline::report
