#include <algorithm>
#include <numeric>
#include <utility>

#include "apps/report/atlas.h"
#include "apps/report/page.h"
#include "apps/report/parts.h"
#include "apps/report/stages_report.h"
#include "engine/base/error.h"
#include "engine/base/text.h"
#include "io/dic/text_cells.h"
#include "io/open_source.h"
#include "stats/summary.h"

namespace neckline::report {
namespace {

/// The limit for all maps together. More would make a string that is too long for a browser.
constexpr double kMostPagePixels = 3e8;
constexpr double kMostMapPixels = 128 * 128, kLeastMapPixels = 48 * 48;
/// Browsers refuse very tall images.
constexpr int kStagesPerAtlas = 16;

/// With a node for every `step` of the field's.
forming::Image thinned_out(const forming::Image& field, double step) {
  if (step == 1) return field;
  return forming::Spots(1 + static_cast<int>((field.width - 1) / step),
                        1 + static_cast<int>((field.height - 1) / step), {}, step)
      .sample(field);
}

/// The range of the map's values, without outliers that lie far beyond the rest.
std::array<double, 2> range_of(const forming::Image& map) {
  constexpr double kLeastRange = 0.002;
  const auto [least, most] = stats::extremes_of(map.values);
  const std::array inner = stats::extremes_of(inner_medians(map).values);
  const double low = inner[0], high = inner[1];
  if (std::isnan(least)) return {0, kLeastRange};
  const double from = std::fmax(least, low - (high - low) / 2), to = std::fmin(most, high + (high - low) / 2);
  return {rounded(from), rounded(std::max(to, from + kLeastRange))};
}

Json reel_of(const forming::Specimen& specimen, double most_pixels) {
  const io::Recording& recording = specimen.fields.recording();
  const forming::MaterialGrid& grid = specimen.fields.grid();
  const double nodes = 1.0 * grid.width() * grid.height(),
               pixels = std::min(most_pixels / (3 * recording.stages), kMostMapPixels);
  if (pixels < std::min(nodes, kLeastMapPixels))
    throw InputError(
        text("its {} stages are too many for the page. Export only the end of the test", recording.stages));
  const double step = std::max(std::sqrt(nodes / pixels), 1.0);
  Json json{
      {"pitch_mm", step * grid.pitch()}, {"simulated", recording.simulated}, {"stages_per_atlas", kStagesPerAtlas}};
  Atlas atlas;
  for (int stage = 0; stage < recording.stages; ++stage) {
    const forming::Fields::Field field = specimen.fields.filled(stage);
    const std::array maps{thinned_out(field->major, step), thinned_out(field->minor, step),
                          thinned_out(field->thinning(), step)};
    const std::array ranges{range_of(maps[0]), range_of(maps[1]), range_of(maps[2])};
    const auto tile = [&](int layer) { return Atlas::Tile{maps[layer], ranges[layer][0], ranges[layer][1]}; };
    atlas.add_row(std::array{tile(0), tile(1), tile(2)});
    json["width"] = maps[0].width;
    json["height"] = maps[0].height;
    json["ranges"].push_back(ranges);
    if ((stage + 1) % kStagesPerAtlas == 0 || stage + 1 == recording.stages)
      json["atlases"].push_back(std::exchange(atlas, {}).url());
  }
  return json;
}

}  // namespace

LabelPage label_page_of(const forming::Campaign& campaign, ThreadPool& pool, const Progress& progress) {
  const int count = static_cast<int>(campaign.specimens.size());
  // Each thread writes its maps as text at once. Doing that at the end would keep a single thread busy.
  std::vector<std::string> reels(count), errors(count);
  for_each_with_progress(pool, count, progress, [&](int item, int) {
    const forming::SpecimenEntry& entry = campaign.specimens[item];
    const io::Settings settings = campaign.settings.of_specimen(entry.name);
    try {
      // It is opened as a `Specimen`, so that nobody labels a test that training would refuse.
      const forming::Specimen specimen(io::open_source(entry.path, settings), settings,
                                       {1, forming::FieldSequence::kWindowBytes / pool.size()});
      Json reel = reel_of(specimen, kMostPagePixels / count);
      reel.update({{"name", entry.name},
                   {"sha256", io::digest_of_specimen(entry.path, settings)},
                   {"time", list_of(forming::stage_times(specimen.fields.recording(), settings))},
                   {"cell", io::csv_cell(entry.name)}});
      reels[item] = json_for_page(reel);
    } catch (const InputError& error) {
      errors[item] = error.what();
    } catch (const NumericError& error) {
      errors[item] = error.what();
    }
  });
  LabelPage page;
  std::string data = text(R"({{"head":{},"specimens":)", json_for_page(io::labels_head(false)));
  data.reserve(
      std::transform_reduce(reels.begin(), reels.end(), data.size() + count + 2, std::plus<>(), std::ranges::size));
  char before = '[';
  for (int item = 0; item < count; ++item) {
    if (errors[item].empty()) {
      data.append(1, std::exchange(before, ',')).append(std::exchange(reels[item], {}));
    } else {
      page.errors[campaign.specimens[item].name] = errors[item];
    }
  }
  if (before == ',') page.html = page_with(label_page(), data.append("]}"));
  return page;
}

}  // namespace neckline::report
