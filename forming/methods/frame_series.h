#pragma once

#include <optional>

#include "engine/base/progress.h"
#include "forming/methods/loaded_model.h"
#include "forming/specimen/specimen.h"

namespace neckline::forming {

/// What a network is given and what it answers, stage by stage over the end of a test, in its own window.
struct FrameSeries {
  struct Item {
    int stage = 0;
    /// As `paper` counts it, also for a test that has none.
    double travel_mm = 0;
    /// Whether the paper's weak labels call it necked. Most frames have no label.
    std::optional<bool> necked;
    nn::Frame frame;
    /// The pixels that training would treat as the neck, if the frame were labelled as necked.
    std::vector<std::uint8_t> mask;
    nn::Embedding embedding;
    /// The second is the paper's mean over 3 x 3 pixels and 3 stages. Both are 0 off the specimen.
    Image probability, smoothed;
    Image grad_cam;
  };

  int side = 0;
  std::vector<Item> items;
};

/// Uses the first of `models`.
FrameSeries frame_series(const Specimen& specimen, const Models& models, const Progress& progress);

}  // namespace neckline::forming
