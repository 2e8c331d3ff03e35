#include "forming/methods/stage_view.h"

#include <algorithm>
#include <set>

#include "forming/field/region.h"
#include "forming/methods/catalogue.h"
#include "forming/methods/network/rate_frames.h"
#include "forming/methods/paper/difference_frames.h"
#include "nn/grad_cam.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

void measure_neck(StageView& view, const Specimen& specimen) {
  constexpr double kStepNodes = 0.1;
  const Image rate = blur(view.rate, 0.5);
  view.area_mm2 = static_cast<double>(part_overlapping(parts_above(rate, 0.5F), specimen.core.nodes).size()) *
                  std::pow(specimen.pitch_mm(), 2);
  view.width_mm = 0;
  for (const int side : {-1, 1}) {
    for (int step = 1; sample(rate, specimen.core.beside(0, side * step * kStepNodes)) >= 0.5F; ++step)
      view.width_mm += kStepNodes * specimen.pitch_mm();
  }
}

std::vector<int> film_stages(const Specimen& specimen, double onset_stage) {
  // Every stage next to the onset, and beyond those a few at even steps of strain.
  constexpr int kNext = 8, kBefore = 6, kAfter = 5;
  constexpr double kStrainBefore = 0.15;
  const std::vector<double>& monotone_major = specimen.monotone_major;
  const double turn =
      std::isnan(onset_stage) ? monotone_major.back() : stats::interpolate(monotone_major, onset_stage);
  const double start = std::max(turn - kStrainBefore, stats::interpolate(monotone_major, 1));
  std::set<int> stages{specimen.last()};
  const int middle = std::isnan(onset_stage) ? specimen.last() : static_cast<int>(std::lround(onset_stage));
  for (int stage = std::max(middle - kNext, 1); stage <= std::min(middle + kNext, specimen.last()); ++stage)
    stages.insert(stage);
  for (int i = -kBefore; i < kAfter; ++i) {
    const double strain = i < 0 ? std::lerp(turn, start, -1.0 * i / kBefore)
                                : std::lerp(turn, monotone_major.back(), 1.0 * i / kAfter);
    stages.insert(static_cast<int>(std::lround(stats::index_reaching(monotone_major, strain))));
  }
  return {stages.begin(), stages.end()};
}

}  // namespace

std::vector<NetworkInput> inputs_at(const Specimen& specimen, double stage, const Models& models) {
  std::vector<NetworkInput> inputs;
  if (models.network != nullptr) {
    const RateFrames frames(specimen.fields, specimen, flank_scale(specimen.thickness_mm));
    inputs.push_back({kNetwork, *models.network, frames.window(),
                      frames.frame(stats::interpolate(specimen.monotone_major, stage))});
  }
  if (models.paper != nullptr) {
    const DifferenceFrames frames(specimen, models.paper->variant);
    inputs.push_back(
        {kPaper, *models.paper, frames.window(), frames.frame(std::max(static_cast<int>(std::lround(stage)), 1))});
  }
  return inputs;
}

Image grad_cam_image(const LoadedModel& model, const nn::Frame& frame) {
  constexpr int kCell = 4;
  const int side = model.network.architecture().side;
  nn::Embedding towards_neck = model.class_centres[1];
  std::ranges::transform(towards_neck, model.class_centres[0], towards_neck.begin(), std::minus<>());
  Image heat(side / kCell, side / kCell), map(side, side);
  heat.values = nn::grad_cam(model.network, frame, towards_neck);
  const auto cell_of = [&](double pixel) { return std::clamp((pixel + 0.5) / kCell - 0.5, 0.0, heat.width - 1.0); };
  for (int pixel = 0; pixel < map.size(); ++pixel)
    map[pixel] = sample(heat, {cell_of(map.spot(pixel).x), cell_of(map.spot(pixel).y)});
  return map;
}

StageView view_at(const Specimen& specimen, double stage) {
  const auto nearest = static_cast<int>(std::lround(stage));
  const double monotone_major = stats::interpolate(specimen.monotone_major, stage);
  const auto thinning = [&](double offset) {
    return specimen.fields.thinning_at(stats::index_reaching(specimen.monotone_major, monotone_major + offset));
  };
  StageView view{stage, specimen.fields.filled(nearest)->major,
                 thinning(kRatioHalfSpan) - thinning(-kRatioHalfSpan)};
  const auto unit = static_cast<float>(std::fmax(mean_over(view.rate, specimen.core.nodes), 1e-3));
  for (float& value : view.rate.values) value /= unit;
  return view;
}

StageView explained_view_at(const Specimen& specimen, double stage, const Models& models) {
  StageView view = view_at(specimen, stage);
  for (const auto& [method, model, window, frame] : inputs_at(specimen, stage, models)) {
    view.probability[method] = probability_map(model, window, frame, view.major);
    view.grad_cam[method] = window.paste(grad_cam_image(model, frame), view.major);
  }
  return view;
}

std::vector<Image> probabilities_at(const Specimen& specimen, const std::vector<int>& stages,
                                    const Models& models) {
  const Models first = models.network != nullptr ? Models{.network = models.network} : models;
  const NetworkInput any = inputs_at(specimen, stages.at(0), first).at(0);
  const auto count = static_cast<int>(stages.size());
  const std::vector<nn::Frame> frames =
      specimen.fields.in_parallel(count, [&](int i) { return inputs_at(specimen, stages[i], first).at(0).frame; });
  const std::vector<nn::Prediction> predictions = nn::predict(any.model.network, frames);
  return specimen.fields.in_parallel(count, [&](int i) {
    Image map(any.window.side(), any.window.side());
    map.values = predictions[i].probability;
    return any.window.paste(map, specimen.fields.filled(stages[i])->major);
  });
}

Film film_of(const Specimen& specimen, double onset_stage, const Models& models) {
  constexpr double kReachMm = 30, kMostNodes = 9000;
  const MaterialGrid& grid = specimen.fields.grid();
  const double reach = kReachMm / grid.pitch();
  const Spot core = specimen.core.centre,
             first{std::ceil(std::max(core.x - reach, 0.0)), std::ceil(std::max(core.y - reach, 0.0))};
  const double width = std::min(core.x + reach, grid.width() - 1.0) - first.x,
               height = std::min(core.y + reach, grid.height() - 1.0) - first.y;
  const double step = std::max(std::sqrt(width * height / kMostNodes), 1.0);
  const Spots kept(1 + static_cast<int>(width / step), 1 + static_cast<int>(height / step), first, step);
  Film film{.pitch_mm = step * grid.pitch(), .core = {(core.x - first.x) / step, (core.y - first.y) / step}};
  const std::vector<int> stages = film_stages(specimen, onset_stage);
  const bool has_model = models.network != nullptr || models.paper != nullptr;
  const std::vector<Image> maps = has_model ? probabilities_at(specimen, stages, models) : std::vector<Image>();
  film.views = specimen.fields.in_parallel(static_cast<int>(stages.size()), [&](int i) {
    StageView view = view_at(specimen, stages[i]);
    if (has_model) view.probability[models.network != nullptr ? kNetwork : kPaper] = kept.sample(maps[i]);
    measure_neck(view, specimen);
    view.major = kept.sample(view.major);
    view.rate = kept.sample(view.rate);
    return view;
  });
  return film;
}

}  // namespace neckline::forming
