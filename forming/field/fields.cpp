#include "forming/field/fields.h"

#include <algorithm>

#include "forming/field/region.h"

namespace neckline::forming {

Image Fields::thinning_at(double stage) const {
  const double clamped = std::clamp<double>(stage, 0, last());
  const int below = static_cast<int>(clamped);
  Image thinning = filled(below)->thinning();
  if (clamped > below) add_scaled(thinning, filled(below + 1)->thinning() - thinning, clamped - below);
  return thinning;
}

Image last_increment(const Fields& fields, double peak_thinning) {
  const Image last = fields.thinning_at(fields.last());
  Image increment;
  // Growing steps keep this quick on a long recording that barely strains.
  for (int back = 1;; back += 1 + back / 4) {
    increment = last - fields.thinning_at(fields.last() - back);
    const Image robust = despeckled(increment);
    const int peak = highest_pixel(robust);
    if (back >= fields.last() || (peak >= 0 && robust[peak] >= peak_thinning)) return increment;
  }
}

}  // namespace neckline::forming
