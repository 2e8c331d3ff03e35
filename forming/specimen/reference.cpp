#include "forming/specimen/reference.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/region.h"
#include "forming/field/thresholds.h"
#include "forming/neck/rule.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The punch touches the middle of the field first.
constexpr double kMiddleMm = 12;
/// Over a shorter chord, the noise of the height would look like curvature.
constexpr double kChordMm = 2;

Image height_over_plane(const MaterialGrid& grid, const std::vector<io::Point>& reference) {
  const std::array<Image, 3> places = grid.positions({.position = reference});
  Image height(grid.width(), grid.height(), 0);
  for (int axis = 0; axis < 3; ++axis) add_scaled(height, places[axis], grid.normal()[axis]);
  return height;
}

Spot middle_of_field(const Image& image) {
  std::vector<float> columns, rows;
  for (int node = 0; node < image.size(); ++node) {
    if (std::isnan(image[node])) continue;
    columns.push_back(static_cast<float>(image.spot(node).x));
    rows.push_back(static_cast<float>(image.spot(node).y));
  }
  return columns.empty() ? Spot() : Spot{stats::median(std::move(columns)), stats::median(std::move(rows))};
}

/// The curvature in 1/mm, along the grid axis where it is larger. It uses signed medians, so that neither noise nor
/// the step to a wall behind the specimen adds to it.
double curvature_of_middle(const Image& height, double pitch_mm) {
  const int step = std::max(static_cast<int>(std::lround(kChordMm / pitch_mm)), 1);
  std::vector<float> along_x, along_y;
  for (const int node : disc(height, middle_of_field(height), kMiddleMm / pitch_mm)) {
    const int x = node % height.width, y = node / height.width;
    along_x.push_back(height.at(x - step, y) + height.at(x + step, y) - 2 * height[node]);
    along_y.push_back(height.at(x, y - step) + height.at(x, y + step) - 2 * height[node]);
  }
  return std::fmax(std::abs(stats::median(std::move(along_x))), std::abs(stats::median(std::move(along_y)))) /
         std::pow(step * pitch_mm, 2);
}

/// Whether the stage lies on the reference but has strains. The DIC system then counts them from an earlier stage.
bool counts_from_before(const StrainField& start) {
  constexpr double kMostLiftMm = 1e-3;
  return start.dome_height < kMostLiftMm && stats::median(start.major.values) > io::kUnstrained;
}

}  // namespace

void check_reference(const MaterialGrid& grid, const std::vector<io::Point>& reference, const StrainField& start) {
  const double length_mm = (std::max(grid.width(), grid.height()) - 1) * grid.pitch();
  if (const double least_mm = 2 * OnsetRule().far_mm; length_mm < least_mm) {
    throw InputError(
        text("its measured field, {:.2g} mm long, is too small to hold a neck and its flanks ({} mm). "
             "Check the unit of length (--length-unit)",
             length_mm, least_mm));
  }
  const double curvature = curvature_of_middle(height_over_plane(grid, reference), grid.pitch());
  if (curvature > 1 / kFlattestDomeMm && !counts_from_before(start)) {
    throw InputError(
        text("its reference stage is a dome already, with a radius of about {:.0f} mm, so the strains would be too "
             "low. Export the flat sheet as the first stage, and make it the DIC system's reference",
             1 / curvature));
  }
}

}  // namespace neckline::forming
