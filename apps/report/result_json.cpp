#include "apps/report/notice_words.h"
#include "apps/report/parts.h"
#include "apps/report/record_json.h"
#include "forming/methods/paper/paper.h"
#include "forming/sim/true_onset.h"

namespace neckline::report {
namespace {

using forming::Onset;
using forming::SpecimenResult;

Json json_of(const forming::Section& section) {
  Json json{{"distance_mm", list_of(section.distance_mm)},
            {"major", list_of(section.major)},
            {"thinning", list_of(section.thinning)}};
  if (!section.refusal.empty()) json["reason"] = section.refusal;
  if (!section.doubts.empty()) json["doubts"] = section.doubts;
  if (!std::isnan(section.windows_mm[0])) json["windows_mm"] = section.windows_mm;
  if (const auto [a, b, c] = section.major_fit; !std::isnan(a))
    json.update({{"crack_mm", rounded(section.crack_mm)}, {"reciprocal_fit", {a, b, c}}});
  if (section.refusal.empty()) json["limit"] = rounded(section.limit_major());
  return json;
}

/// What the record does not hold.
Json details_of(const Onset& onset, const SpecimenResult& result) {
  Json json = Json::object();
  if (onset.status == forming::Status::necked) {
    json.update(limit_json(onset.limit, result));
    if (onset.decided_by) json["decided_by"] = name_of(*onset.decided_by);
    if (result.has_field) {
      const forming::NeckDepth depth = result.depths.at(onset.limit.major);
      json.update({{"neck_depth_percent", rounded(depth.percent)}, {"neck_depth_um", rounded(depth.micrometres)}});
    }
    if (!onset.area.empty())
      json["area_mm2"] = rounded(static_cast<double>(onset.area.size()) * result.pitch_mm * result.pitch_mm);
  } else {
    json["reason"] = onset.reason;
  }
  if (onset.set_by_hand) json["set_by_hand"] = true;
  if (!onset.doubts.empty()) json["doubts"] = onset.doubts;
  if (!onset.window.empty()) json["window"] = onset.window;
  for (const auto& [name, limit] : onset.other_limits) json["readings"][name] = limit_json(limit, result);
  for (const auto& [name, values] : onset.series) json["series"][name] = list_of(values);
  return json;
}

Json details_of(const SpecimenResult& result) {
  Json json = Json::object();
  if (result.error.empty()) {
    json.update({{"stages", result.stages},
                 {"last_valid_stage", result.ending.last_valid_stage},
                 {"neck",
                  {{"x", rounded(result.neck_mm[0])},
                   {"y", rounded(result.neck_mm[1])},
                   {"z", rounded(result.neck_mm[2])}}},
                 {"input_format", result.format},
                 {"sha256", result.sha256},
                 {"set_by_hand", result.set_by_hand},
                 {"filled_nodes", result.filled_nodes},
                 {"assumptions", result.assumptions},
                 {"disagreeing", disagreeing_methods(result)}});
    for (const forming::Flaw flaw : result.flaws)
      json["warnings"].push_back(forming::kFlawNames.at(static_cast<std::size_t>(flaw)));
    if (!result.left_out.empty()) json["left_out"] = result.left_out;
    if (!result.has_field) json["neck"] = nullptr;
    if (const auto limit = fracture_limit(result, result.default_method))
      json["fracture"] = limit_json(*limit, result);
  } else {
    json.update({{"stages", nullptr}, {"last_valid_stage", nullptr}, {"neck", nullptr}, {"error", result.error}});
  }
  if (const auto truth = forming::stored_truth(result.simulation)) {
    json["simulated_truth"] = {{"status", truth->necked ? "necked" : "no_neck"},
                               {"scored", truth->scored()},
                               {"major", rounded(truth->major)},
                               {"minor", rounded(truth->minor)}};
  }
  for (const std::string& method : methods_in(result))
    json["methods"][method] = details_of(result.methods.at(method), result);
  if (!result.error.empty()) return json;
  for (const forming::Section& section : result.sections)
    json["methods"][forming::kIso]["sections"].push_back(json_of(section));
  if (result.has_field)
    json["neck_history"] = {{"flank_share", list_of(result.flank_share)},
                            {"depth_percent", list_of(result.depths.percent())}};
  return json;
}

void add_curves(const forming::CurveSet& set, Json& json) {
  json["curves"][set.method] = curve_json(set.means);
  json["flc0"][set.method] = rounded(set.flc0());
  json["lowest"][set.method] = set.points.empty() ? Json() : curve_json({lowest_point(set.points)})[0];
  json["lower_curves"][set.method] = line_json(set.lower);
  if (!set.mid_surface.empty()) json["mid_surface_curves"][set.method] = curve_json(set.mid_surface);
  if (!set.flat_sheet.empty()) json["flat_sheet_curves"][set.method] = curve_json(set.flat_sheet);
  if (!set.smooth.empty()) json["smooth_curves"][set.method] = line_json(set.smooth);
}

Json json_of(const forming::CurveSet& certified) {
  Json json{{"method", certified.method}, {"curve", curve_json(certified.points)}, {"gaps", Json::array()}};
  for (const forming::Notice& gap : certified.gaps())
    json["gaps"].push_back({{"reason", words_of(gap)}, {"from", rounded(gap.from)}, {"to", rounded(gap.to)}});
  return json;
}

}  // namespace

Json result_json(const Results& results, const Context& context) {
  Json json = output_json(io::Output::result);
  const forming::CampaignSummary& summary = context.summary;
  const forming::CampaignRecord& record = summary.record;
  json.update(record_json(record));
  // The long list goes to the end.
  Json specimens = std::move(json["specimens"]);
  json.erase("specimens");
  json["provenance"] = provenance_of(context);
  json["summary"] = json_of(summary.certified());
  json["suggested_widths"] = context.with_curves ? summary.certified().next_widths : std::vector<int>();
  for (const forming::CurveSet& set : summary.sets) add_curves(set, json);
  for (const double quantile : forming::kQuantiles) {
    const std::string name = forming::quantile_name(quantile);
    json["paper_curves"][name] = curve_json(limit_curve(record.specimens, forming::kPaper, name));
  }
  json["paper_curves"][forming::kPixelLimit] =
      curve_json(limit_curve(record.specimens, forming::kPaper, forming::kPixelLimit));
  json["fractures"] = curve_json(summary.of(record.default_method)->fractures);
  if (!summary.steel.empty())
    json["keeler_brazier"] = {{"n", record.steel_n}, {"flc0", rounded(major_at(summary.steel, 0))}};
  json["notices"] = Json::array();
  for (const forming::Notice& notice :
       context.with_curves ? summary.of(summary.method)->notices : forming::Notices())
    json["notices"].push_back(words_of(notice));
  if (summary.comparison) json["comparison"] = comparison_json(*summary.comparison);
  json["excluded"] = excluded_json(context.settings);
  json["left_out"] = left_out_json(context);
  for (std::size_t i = 0; i < results.size(); ++i) specimens[i].update(details_of(results[i]), true);
  json["specimens"] = std::move(specimens);
  return json;
}

}  // namespace neckline::report
