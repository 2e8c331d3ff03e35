#include <algorithm>
#include <set>

#include "apps/report/parts.h"
#include "engine/base/text.h"
#include "forming/flc/curve_set.h"
#include "forming/flc/gaps.h"
#include "forming/flc/notices.h"
#include "forming/methods/paper/paper.h"
#include "io/dic/text_cells.h"
#include "stats/summary.h"

namespace neckline::report {
namespace {

using io::csv_cell;

constexpr const char* kOnsetHeading = "   major  ±      minor  stage  depth %    µm";

std::string onset_cells(const forming::SpecimenResult& result, const forming::Onset& onset) {
  if (onset.status != forming::Status::necked) return text("   {}: {}", name_of(onset.status), onset.reason);
  const forming::NeckDepth depth = result.depths.at(onset.limit.major);
  return text("{:8.3f}{:6.3f}{:8.3f}{:7}{:>9}{:>6}", onset.limit.major, onset.uncertainty, onset.limit.minor,
              std::lround(onset.limit.stage), optional_figure(depth.percent, 1),
              optional_figure(depth.micrometres, 0));
}

std::string method_rows(const forming::SpecimenResult& result) {
  std::string table = text("{}: true strain at the onset of necking. The last valid stage is {}\n{:<18}{}\n",
                           result.entry.name, result.ending.last_valid_stage, "method", kOnsetHeading);
  std::vector<std::string> disagreeing = disagreeing_methods(result);
  std::erase_if(disagreeing, [](const std::string& name) { return !forming::method_named(name).main; });
  for (const std::string& method : methods_in(result)) {
    table += text(
        "{:<18}{}{}\n", method, onset_cells(result, result.methods.at(method)),
        std::ranges::count(disagreeing, method) > 0 ? text("   disagrees with {}", result.default_method) : "");
  }
  return table;
}

std::string specimen_rows(const Results& results, std::size_t width) {
  std::string table = text("True strain at the onset of necking, by `{}`\n{:<{}}{:>6}{}\n", default_method(results),
                           "specimen", width, "last", kOnsetHeading);
  for (const forming::SpecimenResult& result : results) {
    table += text("{:<{}}{}\n", result.entry.name, width,
                  result.error.empty()
                      ? text("{:>6}{}", result.ending.last_valid_stage, onset_cells(result, result.answer()))
                      : "  could not be evaluated");
  }
  return table;
}

std::string curve_rows(const std::string& title, const forming::Curve& curve, std::size_t width) {
  if (curve.empty()) return {};
  std::string table = text("\n{}\n{:<{}}{:>8}{:>8}{:>11}{:>11}\n", title, "geometry", width, "major", "minor",
                           "deviation", "specimens");
  for (const forming::CurvePoint& point : curve) {
    table += text("{:<{}}{:>8.3f}{:>8.3f}{:>11}{:>11}\n", point.geometry, width, point.major, point.minor,
                  optional_figure(point.major_deviation, 3), point.specimens);
  }
  return table;
}

std::string headline(const forming::CurveSet& set, const io::Settings& settings) {
  if (set.means.empty()) return {};
  const forming::CurvePoint& lowest = lowest_point(set.means);
  const double flc0 = major_at(set.means, 0);
  std::string lines = text("Its lowest point is {:.3f} at {}{}. Specimens: {}.\n", lowest.major, lowest.geometry,
                           std::isnan(flc0) ? "" : text(", and FLC0 is {:.3f}", flc0), specimens_in(set.means));
  if (set.lower.empty()) return lines;
  const auto [share, confidence] = forming::Assurance().changed_by(settings);
  return lines +
         text("The lower curve, which {:g} % of specimens exceed with {:g} % confidence, falls to {:.3f}.\n",
              100 * share, 100 * confidence, lowest_point(set.lower).major);
}

std::string reference_rows(const Context& context, std::size_t width) {
  if (!context.reference) return {};
  const forming::Comparison comparison = *context.summary.comparison;
  std::string table = text("\nAgainst {}\n", context.reference->file);
  if (!comparison.differences.empty())
    table +=
        text("{:<{}}{:>10}{:>8}{:>12}{:>8}\n", "geometry", width, comparison.method, "theirs", "difference", "p");
  for (const auto& [geometry, major, other, p_value, verdict] : comparison.differences) {
    table += text("{:<{}}{:10.3f}{}\n", geometry, width, major,
                  std::isnan(other) ? "  beyond its ends"
                                    : text("{:8.3f}{:+12.3f}{:>8}  {}", other, rounded(major - other) + 0.0,
                                           optional_figure(p_value, 3), name_of(verdict)));
  }
  for (const std::string& caution : comparison.cautions) table += text("Note: {}.\n", caution);
  return table +
         text("With a tolerance of {:g}, the batch is {}.\n", comparison.tolerance, name_of(comparison.verdict));
}

/// By how much the core is thinner than the sheet beside it, on average over the specimens that count.
std::string mean_depth(const Results& results, const std::string& method) {
  std::vector<double> percent, micrometres;
  for (const forming::SpecimenResult& result : results) {
    if (!result.left_out.empty()) continue;
    const forming::NeckDepth depth = result.depths.at(result.methods.at(method).limit.major);
    percent.push_back(depth.percent);
    micrometres.push_back(depth.micrometres);
  }
  return std::isnan(stats::mean(percent))
             ? ""
             : text("{:9.1f} %{:5.0f} µm", stats::mean(percent), stats::mean(micrometres));
}

std::string comparison_rows(const Results& results, std::size_t width) {
  const forming::Curve main = limit_curve(results, default_method(results));
  std::string table = text("\nMajor strain by each method\n{:<18}", "");
  for (const forming::CurvePoint& point : main) table += text("{:>{}}", point.geometry, width);
  if (!mean_depth(results, default_method(results)).empty()) table += "    mean neck depth";
  for (const std::string& method : methods_in(results.front())) {
    const forming::Curve curve = limit_curve(results, method);
    if (!curve.empty()) table += text("\n{:<18}", method);
    for (std::size_t i = 0; !curve.empty() && i < main.size(); ++i) {
      const forming::CurvePoint* same = point_of(curve, main[i].geometry);
      table += text("{:>{}}", same == nullptr ? "-" : optional_figure(same->major, 3), width);
    }
    if (!curve.empty()) table += mean_depth(results, method);
  }
  return main.empty() ? "" : table + '\n';
}

/// Names the specimens that an assumption is about, unless it is about all.
std::string only_for(const Results& results, const std::string& assumption) {
  std::string names;
  bool all = true;
  for (const forming::SpecimenResult& result : results) {
    const bool holds = std::ranges::count(result.assumptions, assumption) > 0;
    if (holds) names += text("{}{}", names.empty() ? "" : ", ", result.entry.name);
    all = all && (holds || !result.error.empty());
  }
  return all ? "" : text(" ({})", names);
}

std::string notes(const Results& results, const Context& context) {
  const bool with_curves = context.with_curves;
  std::string lines;
  std::set<std::string> said;
  for (const forming::SpecimenResult& result : results) {
    if (result.simulated && said.insert("simulated").second) lines += "These results are from simulated data.\n";
    for (const std::string& assumption : result.assumptions) {
      if (said.insert(assumption).second) lines += text("Note: {}{}.\n", assumption, only_for(results, assumption));
    }
    for (const std::string& words : result.set_by_hand)
      lines += text("{}, set by hand: {}.\n", result.entry.name, words);
    if (!with_curves && has_doubtful_sections(result))
      lines += text("Note: for iso, {}.\n", forming::listed(result.methods.at(forming::kIso).doubts));
    if (!result.left_out.empty())
      lines += text("{} counts for no curve: {}.\n", result.entry.name, result.left_out);
  }
  for (const std::string& notice : with_curves ? context.summary.notices : std::vector<std::string>())
    lines += text("Note: {}.\n", notice);
  return lines.empty() ? lines : '\n' + lines;
}

}  // namespace

std::string curves_csv(const Results& results, const Context& context) {
  std::string csv = text("{}specimens,confidence_95,uncertainty\n", io::kCurvesHeader);
  const auto add = [&](std::string_view method, std::string_view reading, const forming::Curve& curve) {
    for (const auto& [geometry, major, minor, deviation, confidence, uncertainty, specimens] : curve) {
      csv += text("{},{},{},{:.4f},{:.4f},{},{},{},{}\n", method, reading, csv_cell(geometry), major, minor,
                  optional_figure(deviation, 4), specimens, optional_figure(confidence, 4),
                  optional_figure(uncertainty, 4));
    }
  };
  const std::vector<forming::CurveSet>& sets = context.summary.sets;
  for (const forming::CurveSet& set : sets) add(set.method, "onset", set.means);
  for (const double quantile : forming::kQuantiles) {
    const std::string name = forming::quantile_name(quantile);
    add(forming::kPaper, name, limit_curve(results, forming::kPaper, name));
  }
  add(forming::kPaper, forming::kPixelLimit, limit_curve(results, forming::kPaper, forming::kPixelLimit));
  add("fracture", "last_stage", fracture_points(results, default_method(results)));
  for (const forming::CurveSet& set : sets) {
    add(set.method, "lower", set.lower);
    add(set.method, "mid_surface", set.mid_surface);
    add(set.method, "smooth", set.smooth);
  }
  return csv;
}

std::string paths_csv(const StoredResult& result) {
  std::string csv = text("{}\n", io::kPathsHeader);
  for (const auto& [name, time_s, strains] : result.paths) {
    for (std::size_t stage = 0; stage < strains.major.size(); ++stage) {
      csv += text("{},{},{},{},{}\n", csv_cell(name), stage,
                  optional_figure(stage < time_s.size() ? time_s[stage] : NAN, 5),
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
  if (!context.with_curves) return method_rows(results.front()) + notes(results, context);
  std::size_t width = 9;
  for (const forming::SpecimenResult& result : results) width = std::max(width, result.entry.name.size() + 1);
  const forming::CurveSet& set = context.summary.of(default_method(results));
  return specimen_rows(results, width) +
         curve_rows(text("Forming limit curve by `{}`", set.method), set.means, width) +
         headline(set, context.settings) + curve_rows("The same on the mid-surface", set.mid_surface, width) +
         curve_rows("Cracked without a neck: last strains, not necking limits", set.fractures, width) +
         comparison_rows(results, width) + notes(results, context) + reference_rows(context, width);
}

}  // namespace neckline::report
