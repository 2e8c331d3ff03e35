#include "forming/stages/image_stack.h"

#include <algorithm>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/filling.h"
#include "forming/field/region.h"

namespace neckline::stages {
namespace {

using forming::Image;
using forming::Spot;

/// The widest binary pattern's radius.
constexpr int kRim = 3;
constexpr int kLargestCentred = 96;
/// The distance from centre to corner when turned: for the widest area around the neck, and for the centred area.
constexpr int kNeckReach = 34, kCentredReach = 62;

/// A part of a grid at another pitch.
struct Resampling {
  Spot first;
  double step;
  int width, height;

  [[nodiscard]] Spot place_of(Spot node) const { return {(node.x - first.x) / step, (node.y - first.y) / step}; }

  Image operator()(const Image& field) const {
    return forming::Spots(width, height, first, step).sample(step > 1.2 ? blur(field, 0.4 * step) : field);
  }
};

Resampling resampling_around(const forming::MaterialGrid& grid, Spot neck, Spot middle) {
  double step = ImageStack::kPitchMm / grid.pitch();
  // Copying values keeps their noise as it is, where blending would smooth it in stripes.
  if (std::abs(step - 1) < 0.05) step = 1;
  const auto span = [&](double Spot::* axis, int nodes) {
    const double low = std::min(neck.*axis - kNeckReach * step, middle.*axis - kCentredReach * step),
                 high = std::max(neck.*axis + kNeckReach * step, middle.*axis + kCentredReach * step);
    const double first = std::max(std::floor(low), 0.0);
    return std::pair(first, 1 + static_cast<int>((std::min(high, nodes - 1.0) - first) / step));
  };
  const auto [left, width] = span(&Spot::x, grid.width());
  const auto [top, height] = span(&Spot::y, grid.height());
  return {{left, top}, step, width, height};
}

/// The box grows while its new rows, or its new columns, have almost no missing pixels.
stats::Box largest_box_around(const Image& image, Spot centre) {
  constexpr int kLeastSide = 8;
  stats::Box box{static_cast<int>(centre.x) + 1 - kLeastSide / 2, static_cast<int>(centre.y) + 1 - kLeastSide / 2,
                 kLeastSide, kLeastSide};
  const auto whole = [&](int x, int y, int step_x, int step_y, int count) {
    int missing = 0;
    for (int i = 0; i < count; ++i) missing += std::isnan(image.at(x + i * step_x, y + i * step_y)) ? 1 : 0;
    return 10 * missing <= count;
  };
  for (int side = kLeastSide; side < kLargestCentred; side += 2) {
    if (whole(box.left - 1, box.top, 0, 1, box.height) && whole(box.left + box.width, box.top, 0, 1, box.height))
      box = {box.left - 1, box.top, box.width + 2, box.height};
    if (whole(box.left, box.top - 1, 1, 0, box.width) && whole(box.left, box.top + box.height, 1, 0, box.width))
      box = {box.left, box.top - 1, box.width, box.height + 2};
  }
  return box;
}

}  // namespace

void close_gaps(std::vector<Image>& stages, int first_crack_stage) {
  const int count = static_cast<int>(stages.size()), pixels = stages.front().size();
  std::vector<int> last_seen(pixels, -1);
  for (int stage = 0; stage < count; ++stage) {
    for (int pixel = 0; pixel < pixels; ++pixel) {
      if (std::isnan(stages[stage][pixel])) continue;
      const int before = std::exchange(last_seen[pixel], stage);
      for (int between = before + 1; before >= 0 && between < stage; ++between)
        stages[between][pixel] =
            std::lerp(stages[before][pixel], stages[stage][pixel],
                      static_cast<float>(between - before) / static_cast<float>(stage - before));
    }
  }
  for (int stage = 0; stage < count; ++stage) {
    Image& image = stages[stage];
    extend_outward(image);
    for (int pixel = 0; pixel < pixels; ++pixel) {
      const bool taken = last_seen[pixel] >= std::max(first_crack_stage - 1, 0) && last_seen[pixel] < stage;
      // Still NaN only if the whole stage is.
      if (taken || std::isnan(image[pixel])) image[pixel] = kLostStrain;
    }
  }
}

ImageStack::ImageStack(const forming::Specimen& specimen, std::size_t most_bytes) {
  const forming::FieldSequence& fields = specimen.fields;
  const Image last_sound = fields.filled(specimen.last())->major;
  forming::Region seen;
  for (int node = 0; node < last_sound.size(); ++node) {
    if (!std::isnan(last_sound[node])) seen.push_back(node);
  }
  const Spot middle = centroid(last_sound, seen);
  const Resampling resampled = resampling_around(fields.grid(), specimen.core.centre, middle);
  const int count = fields.recording().stages;
  if (const std::size_t bytes = 2 * sizeof(float) * count * resampled.width * resampled.height;
      bytes > most_bytes) {
    throw InputError(
        text("its {} stages need {} MiB, but only {} MiB are available for this specimen. Export only the end of "
             "the test",
             count, bytes >> 20U, most_bytes >> 20U));
  }
  const Spot neck = resampled.place_of(specimen.core.centre);
  neck_ = {std::floor(neck.x) + 0.5, std::floor(neck.y) + 0.5};
  centred_ = largest_box_around(resampled(last_sound), resampled.place_of(middle));
  for (int stage = 0; stage < count; ++stage) {
    const forming::Fields::Field field = fields.filled(stage);
    major_.push_back(resampled(field->major));
    minor_.push_back(resampled(field->minor));
  }
  // Points begin to be lost just before the crack. Paint that flaked off earlier must not look like a crack.
  for (auto* strain : {&major_, &minor_})
    close_gaps(*strain, specimen.last() - forming::FieldSequence::kLongestGap);
}

std::array<int, 2> ImageStack::size_of(const Area& area) const {
  return area.side > 0 ? std::array{area.side, area.side} : std::array{centred_.width, centred_.height};
}

Cutout ImageStack::cut(int stage, const Area& area, const Turn& turn) const {
  const auto [width, height] = size_of(area);
  const Spot centre =
      area.side > 0 ? neck_ : Spot{centred_.left + (width - 1) / 2.0, centred_.top + (height - 1) / 2.0};
  Cutout cutout;
  const int columns = width + 2 * kRim, rows = height + 2 * kRim;
  cutout.strains.fill({columns, rows, std::vector<float>(static_cast<std::size_t>(columns) * rows)});

  const Image &major = major_.at(stage), &minor = minor_[stage];
  const double cosine = std::cos(turn.angle_rad), sine = std::sin(turn.angle_rad);
  for (int row = 0, pixel = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column, ++pixel) {
      const double u = (turn.flip_x ? -1 : 1) * (column - (columns - 1) / 2.0),
                   v = (turn.flip_y ? -1 : 1) * (row - (rows - 1) / 2.0);
      const double x = std::clamp(centre.x + cosine * u - sine * v, 0.0, major.width - 1.0),
                   y = std::clamp(centre.y + sine * u + cosine * v, 0.0, major.height - 1.0);
      const int left = static_cast<int>(x), top = static_cast<int>(y), at = top * major.width + left;
      const auto right = static_cast<float>(x - left), down = static_cast<float>(y - top);
      const int beside = right > 0 ? 1 : 0, below = down > 0 ? major.width : 0;
      const auto blend = [&](const Image& image) {
        // In a picture that is not turned, no pixel needs blending.
        if (beside + below == 0) return image[at];
        const float upper = image[at] + right * (image[at + beside] - image[at]);
        const float lower = image[at + below] + right * (image[at + below + beside] - image[at + below]);
        return upper + down * (lower - upper);
      };
      const float larger = blend(major), smaller = blend(minor);
      cutout.strains[0].values[pixel] = larger;
      cutout.strains[1].values[pixel] = smaller;
      cutout.strains[2].values[pixel] = std::max(larger + smaller, kLostStrain);
    }
  }
  return cutout;
}

std::vector<stats::Box> ImageStack::patches_of(const Area& area) const {
  const auto [width, height] = size_of(area);
  if (!area.in_patches) return {{kRim, kRim, width, height}};
  std::vector<stats::Box> patches(area.patches());
  for (int patch = 0, step = width / 6; patch < area.patches(); ++patch)
    patches[patch] = {kRim + patch % 3 * step, kRim + patch / 3 * step, 4 * step, 4 * step};
  return patches;
}

}  // namespace neckline::stages
