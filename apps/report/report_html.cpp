#include <algorithm>

#include "apps/report/atlas.h"
#include "apps/report/method_styles.h"
#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "engine/base/text.h"
#include "forming/flc/notices.h"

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
                            {"Thinning increment, core = 1", 1.2, &StageView::rate}};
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

}  // namespace

std::string report_html(const Results& results, const Context& context, const Json& result_json, ThreadPool& pool) {
  std::vector<Json> films(results.size());
  pool.for_each(static_cast<int>(films.size()), [&](int item, int) { films[item] = film_json(results[item]); });
  Json data{{"result", result_json}, {"views", std::move(films)}, {"steelCurve", Json::array()}};
  data["rule"] = {{"flank_share", forming::OnsetRule().ratio},
                  {"depth_percent", forming::OnsetRule().depth_percent}};
  for (const forming::Method& method : forming::all_methods()) {
    const MethodStyle& style = style_of(method.name);
    data["styles"][method.name] = {{"colour", style.colour},
                                   {"dashes", style.dashes},
                                   {"title", style.english},
                                   {"main", method.main},
                                   {"onHistory", method.on_history != nullptr}};
    data["fractures"][method.name] = curve_json(fracture_points(results, method.name));
  }
  // One specimen's settings are not all of its campaign's, so its page must not offer to replace them.
  if (context.with_curves) data["settings"] = Json::parse(valid_utf8(io::settings_as_json(context.settings)));
  if (const auto check = steel_check(results)) {
    for (int step = -20; step <= 20; ++step)
      data["steelCurve"].push_back(
          {{"minor", step / 20.0}, {"major", forming::keeler_brazier(check->thickness_mm, check->n, step / 20.0)}});
  }
  return filled_page(report_page(), data);
}

}  // namespace neckline::report
