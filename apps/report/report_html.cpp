#include <algorithm>

#include "apps/report/atlas.h"
#include "apps/report/campaign_diagram.h"
#include "apps/report/method_styles.h"
#include "apps/report/notice_words.h"
#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "apps/report/summary_tables.h"
#include "engine/base/text.h"
#include "forming/methods/paper/paper.h"

namespace neckline::report {
namespace {

using forming::Image;
using forming::StageView;

struct Layer {
  std::string name;
  double top;
  std::function<const Image&(const StageView&)> of;
};

std::vector<Layer> layers_of(const forming::SpecimenResult& result) {
  const double peak = std::ranges::max(result.core_path.major);
  std::vector<Layer> layers{{"Major strain", std::max(std::ceil(11 * peak) / 10, 0.1), &StageView::major},
                            {"Thinning rate relative to the core", 1.2, &StageView::rate}};
  for (const auto& entry : result.film.views.back().probability) {
    const std::string& method = entry.first;
    layers.push_back({text("Neck probability by {}", method), 1,
                      [&](const StageView& view) -> const Image& { return view.probability.at(method); }});
  }
  return layers;
}

/// The film as one image: a row of tiles for each stage, with y upwards.
Json film_json(const forming::SpecimenResult& result) {
  const forming::Film& film = result.film;
  if (film.views.empty()) return nullptr;
  const int width = film.views.back().major.width, height = film.views.back().major.height;
  const std::vector<Layer> layers = layers_of(result);
  Json json{{"width", width},
            {"height", height},
            {"pitch_mm", film.pitch_mm},
            {"core", {film.core.x + 0.5, height - 0.5 - film.core.y}}};
  for (const Layer& layer : layers) json["layers"].push_back({{"name", layer.name}, {"top", layer.top}});
  Atlas atlas;
  for (const StageView& view : film.views) {
    json["stages"].push_back(std::lround(view.stage));
    json["area_mm2"].push_back(rounded(view.area_mm2));
    json["width_mm"].push_back(rounded(view.width_mm));
    std::vector<Atlas::Tile> tiles;
    tiles.reserve(layers.size());
    for (const Layer& layer : layers) tiles.push_back({layer.of(view), 0, layer.top});
    atlas.add_row(tiles);
  }
  json["image"] = atlas.url();
  return json;
}

/// With the layers that only the report has.
Diagram working_diagram(const Results& results, const forming::CampaignSummary& summary,
                        const forming::CurveSet& chosen, bool engineering) {
  constexpr double kPathStep = 0.015;
  std::vector<const forming::CurveSet*> others;
  for (const forming::CurveSet& set : summary.sets) {
    if (&set != &chosen) others.push_back(&set);
  }
  Diagram diagram = campaign_diagram(summary, chosen, others, {}, engineering);
  const std::string grey = pen("#c3cad4", 1), orange = pen(style_of(forming::kPaper).colour, 0.6);
  std::string paths, quantiles;
  for (const forming::SpecimenResult& result : results) {
    forming::Curve path;
    for (std::size_t stage = 0; stage < result.core_path.major.size(); ++stage) {
      if (path.empty() || result.core_path.major[stage] > path.back().major + kPathStep)
        path.push_back({"", result.core_path.major[stage], result.core_path.minor[stage]});
    }
    paths += diagram.line(path, grey);
  }
  for (const double quantile : forming::kQuantiles)
    quantiles += diagram.line(
        limit_curve(summary.record.specimens, forming::kPaper, forming::quantile_name(quantile)), orange);
  diagram.add_line("quantiles", "Quantiles of the paper method", {}, orange, {}, quantiles);
  diagram.add_line("paths", "Strain paths", {}, grey, {}, paths);
  return diagram;
}

/// All that the page shows while this method is in front.
Json curve_view(const Results& results, const forming::CampaignSummary& summary, const forming::CurveSet& set) {
  const Diagram diagram = working_diagram(results, summary, set, false);
  Json json{
      {"true", diagram.svg(false)},
      {"engineering", working_diagram(results, summary, set, true).svg(false)},
      {"headline", headline_table(set, {}).rows},
      {"table", curve_table(set, {}).html()},
      {"meaning", text("{} {} {}", meaning_of(set.method), lower_curve_words(set, summary.record.tolerance_bound),
                       set.flat_sheet.empty() ? "" : flat_sheet_words())},
      {"notices", Json::array()}};
  for (const Diagram::Layer& layer : diagram.layers())
    json["layers"].push_back({layer.name, layer.words, layer.symbol});
  for (const forming::Notice& notice : set.notices)
    json["notices"].push_back(
        {words_of(notice), notice.is_gap() || notice.kind == forming::Notice::widths_to_test});
  return json;
}

}  // namespace

std::string report_html(const Results& results, const Context& context, const Json& result_json, ThreadPool& pool) {
  std::vector<Json> films(results.size());
  pool.for_each(static_cast<int>(films.size()), [&](int item, int) { films[item] = film_json(results[item]); });
  Json data{{"result", result_json}, {"views", std::move(films)}};
  data["rule"] = {{"flank_share", forming::OnsetRule().ratio},
                  {"depth_percent", forming::OnsetRule().depth_percent}};
  for (const forming::Method& method : forming::all_methods()) {
    const MethodStyle& style = style_of(method.name);
    data["styles"][method.name] = {{"colour", style.colour},
                                   {"dashes", style.dashes},
                                   {"title", style.english},
                                   {"main", method.main},
                                   {"onHistory", method.on_history != nullptr}};
  }
  // One specimen has only part of its campaign's settings, so its page must not offer to replace them.
  if (context.with_curves) data["settings"] = Json::parse(valid_utf8(io::settings_as_json(context.settings)));
  const forming::CampaignSummary& summary = context.summary;
  for (const forming::CurveSet& set : summary.sets) {
    if (!set.points.empty() || set.method == summary.method)
      data["curves"][set.method] = curve_view(results, summary, set);
  }
  if (const auto& comparison = summary.comparison)
    data["comparison"] = {{"verdict", words_of(*comparison)}, {"table", comparison_table(*comparison, {}).html()}};
  return filled_page(report_page(), data);
}

}  // namespace neckline::report
