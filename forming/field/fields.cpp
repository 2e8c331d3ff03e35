#include "forming/field/fields.h"

#include <algorithm>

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

/// The standard deviation of the noise in `increment`, where the sheet is thinnest. Points lie closest together
/// there, so that is where their noise gives the largest strains.
double noise_in(const Image& increment, const Image& thinning) {
  constexpr double kDeviationPerMedian = 1.4826;
  const float least = stats::percentile(thinning.values, 75);
  const Image detail = increment - blur(increment, 1.5);
  std::vector<float> sizes;
  for (int node = 0; node < detail.size(); ++node) {
    if (thinning[node] >= least) sizes.push_back(std::abs(detail[node]));
  }
  return kDeviationPerMedian * stats::median(std::move(sizes));
}

}  // namespace

Image last_increment(const Fields& fields, double peak_thinning) {
  constexpr double kAboveNoise = 7;
  const Image last = fields.thinning_at(fields.last());
  Image increment;
  // Growing steps keep this quick on a long recording that barely strains.
  for (int back = 1;; back += 1 + back / 4) {
    increment = last - fields.thinning_at(fields.last() - back);
    const Image robust = despeckled(increment);
    const int peak = highest_pixel(robust);
    if (back >= fields.last() ||
        (peak >= 0 && robust[peak] >= peak_thinning && !(robust[peak] < kAboveNoise * noise_in(increment, last))))
      return increment;
  }
}

}  // namespace neckline::forming
