#include "apps/report/check_report.h"
#include "apps/report/parts.h"
#include "engine/base/text.h"

namespace neckline::report {
namespace {

Json point_json(const forming::Part& part, int index) {
  const forming::Part::Point& point = part.points[index];
  Json json{
      {"id", point.id >= 0 ? Json(point.id) : Json(part.facts.id_text(point.id))},
      {"margin", rounded(point.margin)},
      {"class", forming::kSafetyNames.at(static_cast<std::size_t>(point.safety))},
      {"major", rounded(point.major)},
      {"minor", rounded(point.minor)},
      {"flags", flags_of(point)},
      {"position", io::is_lost(point.position) ? Json() : list_of({point.position.begin(), point.position.end()})}};
  if (const std::string& name = part.facts.sheets.all()[point.sheet]; !name.empty()) json["part_id"] = name;
  return json;
}

Json spot_json(const forming::Part& part, const forming::Part::HotSpot& spot) {
  Json json = point_json(part, spot.worst);
  json.update({{"points", spot.points},
               {"points_over", spot.points_over},
               {"area", rounded(spot.area)},
               {"first_over", spot.over_from < 0 ? Json() : Json(part.facts.steps.at(spot.over_from))}});
  for (const forming::CurvePoint& point : spot.path)
    json["path"].push_back(
        {{"step", point.geometry}, {"major", rounded(point.major)}, {"minor", rounded(point.minor)}});
  return json;
}

}  // namespace

std::string check_json(const CheckedPart& checked) {
  constexpr std::size_t kMostListedSpots = 1000;
  const auto& [name, designs, limits, part] = checked;
  Json json = output_json(io::Output::check);
  json.update({{"part", name},
               {"verdict", forming::kPartVerdictNames.at(static_cast<std::size_t>(part.verdict()))},
               {"steps", part.facts.steps.size()},
               {"points", part.points.size()}});
  const auto add_counts = [&](const auto& names, const auto& counts) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (*names[i] != 0) json[text("points_{}", names[i])] = counts[i];
    }
  };
  add_counts(forming::kSafetyNames, part.classes);
  add_counts(forming::kFlagNames, part.flagged);
  add_counts(forming::kZoneNames, part.zones);
  json.update({{"marginal_below", rounded(limits.marginal_below())},
               {"max_thinning", limits.most_thinning.value_or(NAN)},
               {"findings", findings_of(checked)},
               {"assumptions", part.facts.assumptions},
               {"curve", line_json(limits.curve_between(part.least_minor, part.most_minor))},
               {"measured_range", list_of({limits.measured_from, limits.measured_to})},
               {"sources", Json::array()},
               {"worst", Json::array()},
               {"hot_spot_count", part.hot_spots.size()},
               {"hot_spots", Json::array()}});
  for (const Design& design : designs)
    json["sources"].push_back({{"name", design.name}, {"material", design.material}, {"remarks", design.remarks}});
  for (const int point : part.worst) json["worst"].push_back(point_json(part, point));
  for (const forming::Part::HotSpot& spot :
       std::span(part.hot_spots).first(std::min(part.hot_spots.size(), kMostListedSpots)))
    json["hot_spots"].push_back(spot_json(part, spot));
  return json_text(json);
}

}  // namespace neckline::report
