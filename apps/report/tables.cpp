#include <algorithm>

#include "apps/report/notice_words.h"
#include "apps/report/parts.h"
#include "apps/report/summary_tables.h"
#include "engine/base/text.h"
#include "forming/methods/paper/paper.h"
#include "forming/specimen/specimen_names.h"
#include "io/dic/text_cells.h"

namespace neckline::report {
namespace {

using io::csv_cell;

std::string method_rows(const forming::SpecimenResult& result) {
  Table table{{{"Method", "Major", "±", "Minor", "Stage", "Depth %", "µm", ""}}};
  const std::vector<std::string> disagreeing = disagreeing_methods(result);
  std::string notes;
  for (const std::string& method : methods_in(result)) {
    const forming::Onset& onset = result.methods.at(method);
    const forming::NeckDepth depth = result.depths.at(onset.limit.major);
    const bool disagrees = forming::method_named(method).main && std::ranges::count(disagreeing, method) > 0;
    if (onset.status != forming::Status::necked) {
      table.rows.push_back({method, text("{}: {}", name_of(onset.status), onset.reason)});
      continue;
    }
    table.rows.push_back({method, kPlain.figure(onset.limit.major), kPlain.figure(onset.uncertainty),
                          kPlain.figure(onset.limit.minor), kPlain.figure(onset.limit.stage, 0),
                          kPlain.figure(depth.percent, 1), kPlain.figure(depth.micrometres, 0),
                          disagrees ? "disagrees with " + result.default_method : ""});
    if (!onset.doubts.empty()) notes += text("Note: for {}, {}.\n", method, forming::listed(onset.doubts));
  }
  for (const std::string& assumption : result.assumptions) notes += text("Note: {}.\n", assumption);
  return text("{}: true strain at the onset of necking. The last valid stage is {}\n{}\n{}", result.entry.name,
              result.ending.last_valid_stage, table.plain(), notes);
}

/// The curve and what needs action. All else is in the report.
std::string campaign_rows(const forming::CampaignSummary& summary) {
  const forming::CurveSet set = summary.certified();
  std::string lines =
      text("Forming limit curve by `{}`, in true strain\n{}", set.method, curve_table(set, kPlain).plain());
  if (!set.lower.empty()) lines += lower_curve_words(set, summary.record.tolerance_bound, kPlain) + '\n';
  lines += text("\n{}\n", headline_table(set, kPlain).plain());
  for (const forming::Notice& notice : set.notices) {
    if (notice.kind != forming::Notice::methods_differ) lines += words_of(notice, kPlain) + '\n';
  }
  if (const auto& comparison = summary.comparison)
    lines += text("\n{}{}\n", comparison_table(*comparison, kPlain).plain(), words_of(*comparison, kPlain));
  return lines;
}

/// From `status` on. Only a specimen that counts has strains, so that a spreadsheet's mean is that of the curve.
std::string outcome_cells(const forming::SpecimenResult& result, const forming::SpecimenRecord& record,
                          const std::string& method) {
  const forming::Onset& onset = result.methods.at(method);
  const std::optional<forming::Limit> limit = record.counts() ? limit_by(record, method) : std::nullopt;
  std::string status(name_of(onset.status));
  if (limit && onset.status != forming::Status::necked) status = "fracture";
  if (!result.left_out.empty()) status = "left_out";
  std::vector<std::string> reasons{result.left_out.empty() ? onset.reason : result.left_out};
  reasons.insert(reasons.end(), onset.doubts.begin(), onset.doubts.end());
  for (const std::string& words : result.set_by_hand) reasons.push_back("set by hand: " + words);
  std::string reason, codes;
  for (const std::string& words : reasons) reason += reason.empty() ? words : "; " + words;
  for (const auto* kinds : {&record.notices, &record.methods.at(method).notices}) {
    for (const forming::Notice::Kind kind : *kinds) codes += text("{}{}", codes.empty() ? "" : " ", code_of(kind));
  }
  const forming::Limit shown = limit.value_or(forming::Limit());
  return text("{},{},{},{},{},{},{}", status, optional_figure(shown.major, 5), optional_figure(shown.minor, 5),
              optional_figure(limit ? record.methods.at(method).uncertainty : NAN, 5), csv_cell(record.test), codes,
              csv_cell(reason));
}

}  // namespace

std::string curves_csv(const Context& context) {
  const forming::CampaignRecord& record = context.summary.record;
  std::string csv = text("{}specimens,confidence_95,uncertainty\n", io::kCurvesHeader);
  const auto add = [&](std::string_view method, std::string_view reading, const forming::Curve& curve) {
    for (const auto& [geometry, major, minor, deviation, confidence, uncertainty, specimens, cracked, ratio] :
         curve) {
      csv += text("{},{},{},{:.4f},{:.4f},{},{},{},{}\n", method, reading, csv_cell(geometry), major, minor,
                  optional_figure(deviation, 4), specimens, optional_figure(confidence, 4),
                  optional_figure(uncertainty, 4));
    }
  };
  const std::vector<forming::CurveSet>& sets = context.summary.sets;
  for (const forming::CurveSet& set : sets) add(set.method, "onset", set.means);
  for (const double quantile : forming::kQuantiles) {
    const std::string name = forming::quantile_name(quantile);
    add(forming::kPaper, name, limit_curve(record.specimens, forming::kPaper, name));
  }
  add(forming::kPaper, forming::kPixelLimit, limit_curve(record.specimens, forming::kPaper, forming::kPixelLimit));
  add("fracture", "last_stage", context.summary.of(record.default_method)->fractures);
  for (const forming::CurveSet& set : sets) {
    add(set.method, "no_neck", set.fractures);
    add(set.method, "lower", set.lower);
    add(set.method, "mid_surface", set.mid_surface);
    add(set.method, "flat_sheet", set.flat_sheet);
    add(set.method, "smooth", set.smooth);
  }
  return csv;
}

std::string specimens_csv(const Results& results, const Context& context) {
  const std::string& method = context.summary.method;
  std::string csv = text("{}uncertainty,test,warnings,reason\n", io::kSpecimensHeader);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const forming::SpecimenRecord& record = context.summary.record.specimens.at(i);
    csv += text("{},{},{},{}\n", csv_cell(record.name), csv_cell(record.geometry), method,
                outcome_cells(results[i], record, method));
  }
  const auto add_unevaluated = [&](const std::string& name, const std::string& reason) {
    const forming::NameReading reading = forming::read_name(name);
    csv += text("{},{},{},left_out,,,,,,{}\n", csv_cell(name), csv_cell(reading.has_repeat ? reading.geometry : ""),
                method, csv_cell(reason));
  };
  for (const auto& [name, reason] : context.settings.exclude) add_unevaluated(name, "by hand: " + reason);
  for (const forming::LeftOut& entry : context.left_out) {
    if (entry.missed) add_unevaluated(entry.name, entry.reason);
  }
  return csv;
}

std::string paths_csv(const StoredResult& result) {
  std::string csv = text("{}\n", io::kPathsHeader);
  for (const forming::SpecimenRecord& record : result.record.specimens) {
    const forming::StrainPath& strains = record.core_path;
    for (std::size_t stage = 0; stage < strains.major.size(); ++stage) {
      csv += text("{},{},{},{},{}\n", csv_cell(record.name), stage,
                  optional_figure(stage < record.time_s.size() ? record.time_s[stage] : NAN, 5),
                  optional_figure(strains.major[stage], 5), optional_figure(strains.minor[stage], 5));
    }
  }
  return csv;
}

std::string left_out_lines(const forming::Campaign& campaign) {
  std::string lines;
  for (const auto& [name, reason] : campaign.settings.exclude)
    lines += text("{} was left out by hand: {}.\n", name, reason);
  for (const forming::LeftOut& entry : campaign.left_out)
    lines += text("{} was left out: {}.\n", entry.name, entry.reason);
  return lines;
}

std::string summary_table(const Results& results, const Context& context) {
  std::string lines = context.with_curves ? campaign_rows(context.summary) : method_rows(results.front());
  for (const forming::SpecimenResult& result : results) {
    const forming::Onset& onset = result.methods.at(context.summary.method);
    for (const std::string& words : result.set_by_hand)
      lines += text("{}, set by hand: {}.\n", result.entry.name, words);
    if (!result.left_out.empty()) {
      lines += text("{} counts for no curve: {}.\n", result.entry.name, result.left_out);
    } else if (context.with_curves && result.error.empty() && onset.status != forming::Status::necked &&
               !fracture_limit(result, context.summary.method)) {
      lines += text("{} has no limit: {}.\n", result.entry.name, onset.reason);
    }
  }
  return lines + (std::ranges::any_of(results, &forming::SpecimenResult::simulated)
                      ? "These results are from simulated data.\n"
                      : "");
}

}  // namespace neckline::report
