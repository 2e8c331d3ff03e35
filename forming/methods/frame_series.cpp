#include "forming/methods/frame_series.h"

#include "forming/methods/network/rate_frames.h"
#include "forming/methods/paper/difference_frames.h"
#include "forming/methods/paper/pixel_neck.h"
#include "forming/methods/stage_view.h"

namespace neckline::forming {

FrameSeries frame_series(const Specimen& specimen, const Models& models, const Progress& progress) {
  FrameSeries series;
  std::vector<Image> probabilities;
  const DifferenceFrames span(specimen, PaperVariant::any_camera);
  const std::vector<double> travel_mm = span.travel_mm();
  for (int stage = span.first(); stage <= specimen.last(); ++stage) {
    const auto [method, model, window, frame] = inputs_at(specimen, stage, models).at(0);
    nn::Prediction prediction = std::move(nn::predict(model.network, {&frame, 1}).front());
    probabilities.push_back(probability_image(prediction.probability, window.crop(specimen.final_increment)));
    series.side = window.side();
    series.items.push_back({.stage = stage,
                            .travel_mm = travel_mm[stage - span.first()],
                            .frame = frame,
                            .mask = &model == models.paper ? automatic_mask(frame) : rate_mask(frame),
                            .embedding = std::move(prediction.embedding),
                            .probability = probabilities.back(),
                            .grad_cam = grad_cam_image(model, frame)});
    progress(static_cast<double>(series.items.size()) / span.count());
  }
  for (int frame = 0; frame < span.count(); ++frame) series.items[frame].smoothed = smoothed(probabilities, frame);
  const auto [homogeneous, necked] = span.weak_labels();
  for (int frame = 0; frame < homogeneous; ++frame) series.items[frame].necked = false;
  for (int frame = span.count() - necked; frame < span.count(); ++frame) series.items[frame].necked = true;
  return series;
}

}  // namespace neckline::forming
