#include "apps/report/parts.h"

#include <algorithm>

#include "engine/base/text.h"
#include "stats/summary.h"

namespace neckline::report {

Json list_of(std::vector<double> values) {
  for (double& value : values) value = rounded(value);
  return values;
}

Json limit_json(const forming::Limit& limit, const forming::SpecimenResult& result) {
  return {{"stage", std::lround(limit.stage)},
          {"fractional_stage", rounded(limit.stage)},
          {"time", rounded(stats::interpolate(result.time_s, limit.stage))},
          {"major", rounded(limit.major)},
          {"minor", rounded(limit.minor)}};
}

Json curve_json(const forming::Curve& curve) {
  Json points = Json::array();
  for (const forming::CurvePoint& point : curve) {
    points.push_back({{"geometry", point.geometry},
                      {"major", rounded(point.major)},
                      {"minor", rounded(point.minor)},
                      {"major_deviation", rounded(point.major_deviation)},
                      {"confidence_95", rounded(point.confidence)},
                      {"uncertainty", rounded(point.uncertainty)},
                      {"specimens", point.specimens}});
    if (point.cracked > 0) points.back()["cracked"] = point.cracked;
  }
  return points;
}

Json line_json(const forming::Curve& curve) {
  Json points = Json::array();
  for (const forming::CurvePoint& point : curve) {
    points.push_back({{"major", rounded(point.major)}, {"minor", rounded(point.minor)}});
    if (!point.geometry.empty()) points.back()["geometry"] = point.geometry;
  }
  return points;
}

Json provenance_of(const Context& context) {
  Json json = context.provenance;
  Json& settings = json["settings"] = Json::object();
  for (const auto& entry : context.settings.listed())
    std::visit([&](const auto& value) { settings[entry.first] = value; }, entry.second);
  if (const auto& date = context.settings.certificate.date) settings["date"] = *date;
  if (!context.settings.columns.empty()) settings["columns"] = context.settings.columns;
  return json;
}

std::string optional_figure(double value, int digits) {
  return std::isnan(value) ? "" : text("{:.{}f}", value, digits);
}

Json excluded_json(const io::Settings& settings) {
  Json json = Json::array();
  for (const auto& [name, reason] : settings.exclude) json.push_back({{"name", name}, {"reason", reason}});
  return json;
}

Json left_out_json(const Context& context) {
  Json json = Json::array();
  for (const forming::LeftOut& entry : context.left_out)
    json.push_back({{"name", entry.name}, {"reason", entry.reason}, {"missed", entry.missed}});
  return json;
}

std::string json_for_page(const Json& data) {
  // Every '<' is escaped, so that nothing in the data can end the script element.
  const std::string json = data.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string safe;
  for (std::size_t at = 0, end = 0; at < json.size(); at = end + 1) {
    end = std::min(json.find('<', at), json.size());
    safe.append(json, at, end - at).append(end < json.size() ? "\\u003c" : "");
  }
  return safe;
}

std::string filled_page(std::string page, const Json& data) {
  return page_with(std::move(page), json_for_page(data));
}

std::string page_with(std::string page, const std::string& content) {
  constexpr std::string_view kPlace = "@DATA@";
  return page.replace(page.find(kPlace), kPlace.size(), content);
}

}  // namespace neckline::report
