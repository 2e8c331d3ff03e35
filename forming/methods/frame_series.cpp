#include "forming/methods/frame_series.h"

#include "forming/methods/network/rate_frames.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/pixel_neck.h"
#include "forming/methods/stage_view.h"

namespace neckline::forming {

FrameSeries frame_series(const Specimen& specimen, const Models& models, const Progress& progress) {
  FrameSeries series;
  std::vector<Image> probabilities;
  const DifferenceFrames span(specimen);
  for (int stage = span.first(); stage <= specimen.last(); ++stage) {
    const auto [method, model, window, frame] = inputs_at(specimen, stage, models).at(0);
    nn::Prediction prediction = std::move(nn::predict(model.network, {&frame, 1}).front());
    probabilities.push_back(probability_image(prediction.probability, window.crop(specimen.final_increment)));
    series.side = window.side();
    series.items.push_back({.stage = stage,
                            .frame = frame,
                            .mask = &model == models.paper ? automatic_mask(frame) : rate_mask(frame),
                            .embedding = std::move(prediction.embedding),
                            .probability = probabilities.back(),
                            .grad_cam = grad_cam_image(model, frame)});
    progress(static_cast<double>(series.items.size()) / span.count());
  }
  for (int frame = 0; frame < span.count(); ++frame) series.items[frame].smoothed = smoothed(probabilities, frame);
  return series;
}

}  // namespace neckline::forming
