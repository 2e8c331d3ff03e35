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

std::set<int> film_stages(const Specimen& specimen, double onset_stage) {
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
  return stages;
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

StageView view_at(const Specimen& specimen, double stage, const Models& models) {
  const auto nearest = static_cast<int>(std::lround(stage));
  const double monotone_major = stats::interpolate(specimen.monotone_major, stage);
  const auto thinning = [&](double offset) {
    return specimen.fields.thinning_at(stats::index_reaching(specimen.monotone_major, monotone_major + offset));
  };
  StageView view{stage, specimen.fields.filled(nearest)->major,
                 thinning(kRatioHalfSpan) - thinning(-kRatioHalfSpan)};
  const auto unit = static_cast<float>(std::fmax(mean_over(view.rate, specimen.core.nodes), 1e-3));
  for (float& value : view.rate.values) value /= unit;
  for (const auto& [method, model, window, frame] : inputs_at(specimen, stage, models))
    view.probability[method] = probability_map(model, window, frame, view.major);
  return view;
}

StageView explained_view_at(const Specimen& specimen, double stage, const Models& models) {
  StageView view = view_at(specimen, stage, models);
  for (const auto& [method, model, window, frame] : inputs_at(specimen, stage, models))
    view.grad_cam[method] = window.paste(grad_cam_image(model, frame), view.major);
  return view;
}

std::vector<Image> probabilities_at(const Specimen& specimen, int first, int count, const Models& models) {
  const NetworkInput any = inputs_at(specimen, first, models).at(0);
  std::vector<nn::Frame> frames{any.frame};
  while (std::ssize(frames) < count)
    frames.push_back(inputs_at(specimen, static_cast<double>(first + frames.size()), models).at(0).frame);
  std::vector<Image> maps;
  Image map(any.window.side(), any.window.side());
  for (int stage = first; nn::Prediction & prediction : nn::predict(any.model.network, frames)) {
    map.values = std::move(prediction.probability);
    maps.push_back(any.window.paste(map, specimen.fields.filled(stage++)->major));
  }
  return maps;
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
  const auto cut_down = [&](Image& image) { image = kept.sample(image); };
  Film film{.pitch_mm = step * grid.pitch(), .core = {(core.x - first.x) / step, (core.y - first.y) / step}};
  for (const int stage : film_stages(specimen, onset_stage)) {
    StageView& view = film.views.emplace_back(view_at(specimen, stage, models));
    measure_neck(view, specimen);
    cut_down(view.major);
    cut_down(view.rate);
    for (auto& [method, image] : view.probability) cut_down(image);
  }
  return film;
}

}  // namespace neckline::forming
