#include "apps/report/record_json.h"

#include <algorithm>

#include "apps/report/notice_words.h"
#include "apps/report/parts.h"
#include "apps/report/record_migration.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

using forming::Notice;
using forming::SpecimenRecord;

/// In the order of `Exclusion`.
constexpr std::array kExclusionCodes{"off_the_apex", "at_the_edge",   "too_slow", "copy",
                                     "unlike_path",  "not_evaluated", "unknown"};

/// NaN for one that is null or absent.
double number_in(const Json& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<double>() : NAN;
}

std::vector<double> numbers_in(const Json& list) {
  std::vector<double> numbers;
  for (const Json& value : list) numbers.push_back(value.is_null() ? NAN : value.get<double>());
  return numbers;
}

void put_codes(const std::vector<Notice::Kind>& kinds, Json& json) {
  for (const Notice::Kind kind : kinds) json["codes"].push_back(code_of(kind));
}

/// A warning that cannot be put into words must not be dropped.
Notice::Kind kind_in(const Json& code) {
  if (const auto kind = forming::notice_with_code(code.get<std::string>())) return *kind;
  throw InputError("was written by a newer Neckline");
}

std::vector<Notice::Kind> codes_in(const Json& json) {
  std::vector<Notice::Kind> kinds;
  for (const Json& code : json.value("codes", Json::array())) kinds.push_back(kind_in(code));
  return kinds;
}

Json strains_json(const forming::Limit& limit) { return {{"major", limit.major}, {"minor", limit.minor}}; }
forming::Limit strains_in(const Json& json) { return {.major = json.at("major"), .minor = json.at("minor")}; }

Json answer_json(const SpecimenRecord::Answer& answer) {
  Json json{{"status", name_of(answer.status)}};
  if (answer.status == forming::Status::necked) {
    json.update(strains_json(answer.limit));
    json["uncertainty"] = answer.uncertainty;
  }
  put_codes(answer.notices, json);
  for (const auto& [name, limit] : answer.readings) json["readings"][name] = strains_json(limit);
  return json;
}

SpecimenRecord::Answer answer_in(const Json& json) {
  SpecimenRecord::Answer answer{.uncertainty = number_in(json, "uncertainty"), .notices = codes_in(json)};
  for (const forming::Status status : {forming::Status::necked, forming::Status::no_neck}) {
    if (json.at("status") == name_of(status)) answer.status = status;
  }
  if (answer.status == forming::Status::necked) answer.limit = strains_in(json);
  const Json readings = json.value("readings", Json::object());
  for (const auto& [name, limit] : readings.items()) answer.readings[name] = strains_in(limit);
  return answer;
}

Json specimen_json(const SpecimenRecord& record, const std::vector<std::string>& methods) {
  Json json{{"name", record.name}, {"geometry", record.geometry}, {"default_method", record.default_method}};
  if (!record.test.empty()) json["test"] = record.test;
  if (record.exclusion) json["exclusion"] = kExclusionCodes.at(static_cast<std::size_t>(*record.exclusion));
  put_codes(record.notices, json);
  for (const std::string& method : methods) {
    if (record.methods.contains(method)) json["methods"][method] = answer_json(record.methods.at(method));
  }
  if (!record.evaluated()) return json;
  json.update({{"material", record.material},
               {"rolling_direction", record.rolling_direction},
               {"thickness", record.thickness_mm},
               {"simulated", record.simulated},
               {"has_field", record.has_field},
               {"cracked", record.cracked}});
  if (const auto [major, minor] = record.curvature; !std::isnan(major))
    json["curvature"] = {{"major", major}, {"minor", minor}};
  json["time"] = record.time_s;
  json["strain_path"] = {{"major", record.core_path.major}, {"minor", record.core_path.minor}};
  return json;
}

SpecimenRecord specimen_in(const Json& json) {
  const Json curvature = json.value("curvature", Json::object()), methods = json.value("methods", Json::object());
  SpecimenRecord record{.name = json.at("name"),
                        .geometry = json.value("geometry", ""),
                        .test = json.value("test", ""),
                        .default_method = json.value("default_method", forming::kNetwork),
                        .notices = codes_in(json),
                        .material = json.value("material", ""),
                        .rolling_direction = json.value("rolling_direction", ""),
                        .thickness_mm = number_in(json, "thickness"),
                        .simulated = json.value("simulated", false),
                        .has_field = json.value("has_field", true),
                        .cracked = json.value("cracked", false),
                        .curvature = {number_in(curvature, "major"), number_in(curvature, "minor")},
                        .time_s = numbers_in(json.value("time", Json::array()))};
  if (json.contains("exclusion")) {
    // The last code is `unknown`.
    const auto* code =
        std::find(kExclusionCodes.begin(), kExclusionCodes.end() - 1, json["exclusion"].get<std::string>());
    record.exclusion = static_cast<forming::Exclusion>(code - kExclusionCodes.begin());
  }
  for (const auto& [name, answer] : methods.items()) record.methods[name] = answer_in(answer);
  if (json.contains("strain_path"))
    record.core_path = {numbers_in(json["strain_path"].at("major")), numbers_in(json["strain_path"].at("minor"))};
  if (record.core_path.major.size() != record.core_path.minor.size()) throw InputError("has a damaged strain path");
  return record;
}

forming::Verdict verdict_in(const Json& json) {
  for (const forming::Verdict verdict : {forming::Verdict::accepted, forming::Verdict::rejected}) {
    if (json.value("verdict", "") == name_of(verdict)) return verdict;
  }
  return forming::Verdict::undecided;
}

}  // namespace

Json record_json(const forming::CampaignRecord& campaign) {
  Json json{
      {"default_method", campaign.default_method},
      {"onset_rule", forming::kRuleVersion},
      {"requested",
       {{"method", campaign.wanted_method},
        {"smooth", campaign.smooth},
        {"mid_surface", campaign.mid_surface},
        {"flat_sheet", campaign.flat_sheet},
        {"steel_n", campaign.steel_n}}},
      {"lower", {{"share", campaign.tolerance_bound.share}, {"confidence", campaign.tolerance_bound.confidence}}},
      {"unevaluated", campaign.unevaluated},
      {"specimens", Json::array()}};
  for (const SpecimenRecord& record : campaign.specimens)
    json["specimens"].push_back(specimen_json(record, campaign.methods()));
  return json;
}

forming::CampaignRecord record_in(const Json& result) {
  forming::CampaignRecord campaign{.default_method = result.at("default_method")};
  for (const Json& specimen : result.at("specimens")) campaign.specimens.push_back(specimen_in(specimen));
  if (result.contains("lower")) {
    campaign.tolerance_bound = {result["lower"].at("share"), result["lower"].at("confidence")};
    const auto [share, confidence] = campaign.tolerance_bound;
    if (!(std::min(share, confidence) >= 0.5 && std::max(share, confidence) < 1))
      throw InputError("has a damaged share or confidence of its lower curve");
  }
  if (!result.contains("requested")) {
    complete_from_words(result, campaign);
    return campaign;
  }
  const Json& requested = result["requested"];
  campaign.wanted_method = requested.at("method");
  campaign.smooth = requested.at("smooth");
  campaign.mid_surface = requested.at("mid_surface");
  campaign.flat_sheet = requested.at("flat_sheet");
  campaign.steel_n = number_in(requested, "steel_n");
  campaign.unevaluated = result.at("unevaluated").get<std::vector<std::string>>();
  return campaign;
}

Json comparison_json(const forming::Comparison& comparison) {
  Json json{{"file", comparison.file},
            {"method", comparison.method},
            {"tolerance", comparison.tolerance},
            {"verdict", name_of(comparison.verdict)},
            {"curve", curve_json(comparison.reference)},
            {"differences", Json::array()},
            {"obstacles", Json::array()}};
  for (const Notice& obstacle : comparison.obstacles) {
    json["obstacles"].push_back({{"code", code_of(obstacle.kind)},
                                 {"names", obstacle.names},
                                 {"value", obstacle.value},
                                 {"other", obstacle.other}});
    json["caution"] = (json.contains("caution") ? json.value("caution", "") + ' ' : "") + words_of(obstacle);
  }
  for (const auto& [geometry, major, other, p_value, verdict] : comparison.differences)
    json["differences"].push_back({{"geometry", geometry},
                                   {"major", rounded(major)},
                                   {"other", rounded(other)},
                                   {"difference", rounded(major - other)},
                                   {"p_value", rounded(p_value)},
                                   {"verdict", name_of(verdict)}});
  return json;
}

forming::Comparison comparison_in(const Json& json) {
  forming::Comparison comparison{.file = json.at("file"),
                                 .method = json.value("method", ""),
                                 .reference = curve_in(json.value("curve", Json::array())),
                                 .tolerance = number_in(json, "tolerance"),
                                 .verdict = verdict_in(json)};
  if (std::ranges::count(forming::method_names(), comparison.method) == 0) comparison.method.clear();
  for (const Json& row : json.value("differences", Json::array()))
    comparison.differences.push_back({row.at("geometry"), number_in(row, "major"), number_in(row, "other"),
                                      number_in(row, "p_value"), verdict_in(row)});
  for (const Json& obstacle : json.value("obstacles", Json::array()))
    comparison.obstacles.push_back({kind_in(obstacle.at("code")), obstacle.at("names"),
                                    number_in(obstacle, "value"), number_in(obstacle, "other")});
  if (!json.contains("obstacles") && json.contains("caution"))
    comparison.obstacles.push_back({Notice::in_words, json["caution"]});
  return comparison;
}

forming::Curve curve_in(const Json& points) {
  forming::Curve curve;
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

}  // namespace neckline::report
