#include "forming/field/fields.h"

#include <algorithm>
#include <numbers>

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {

Image Fields::thinning_at(double stage) const {
  const double clamped = std::clamp<double>(stage, 0, last());
  const int below = static_cast<int>(clamped);
  Image thinning = filled(below)->thinning();
  if (clamped > below) add_scaled(thinning, filled(below + 1)->thinning() - thinning, clamped - below);
  return thinning;
}

namespace {

/// The standard deviation of the noise in an increment that ends at the last stage, where the sheet is thinnest.
/// Points lie closest together there, so that is where their noise gives the largest strains.
double final_noise(const Fields& fields, const Image& thinning) {
  const float least = stats::percentile(thinning.values, 75);
  // On a coarse grid a neck is as sharp as noise, but it drops out of the second difference in time. That
  // difference has three times the variance of an increment.
  Image bend = thinning;
  add_scaled(bend, fields.thinning_at(fields.last() - 1), -2);
  add_scaled(bend, fields.thinning_at(fields.last() - 2), 1);
  const Image detail = bend - blur(bend, 1.5);
  std::vector<float> sizes;
  for (int node = 0; node < detail.size(); ++node) {
    if (thinning[node] >= least) sizes.push_back(detail[node]);
  }
  return stats::robust_deviation(std::move(sizes)) / std::numbers::sqrt3;
}

}  // namespace

Image last_increment(const Fields& fields, double peak_thinning) {
  constexpr double kAboveNoise = 7;
  const Image last = fields.thinning_at(fields.last());
  const double least = std::fmax(peak_thinning, kAboveNoise * final_noise(fields, last));
  Image increment;
  // Growing steps keep this quick on a long recording that barely strains.
  for (int back = 1;; back += 1 + back / 4) {
    increment = last - fields.thinning_at(fields.last() - back);
    const Image robust = despeckled(increment);
    const int peak = highest_pixel(robust);
    if (back >= fields.last() || (peak >= 0 && robust[peak] >= least)) return increment;
  }
}

}  // namespace neckline::forming
