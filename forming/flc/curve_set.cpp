#include "forming/flc/curve_set.h"

#include "forming/flc/smooth.h"

namespace neckline::forming {

CurveSet::CurveSet(const std::vector<SpecimenResult>& results, std::string name, const io::Settings& settings)
    : method(std::move(name)),
      means(limit_curve(results, method)),
      lower(lower_curve(means, Assurance().changed_by(settings))),
      fractures(fracture_points(results, method)) {
  if (settings.mid_surface && knows_mid_surface(results))
    mid_surface = limit_curve(results, method, {}, Surface::mid);
  if (settings.smooth) smooth = smooth_curve(mid_surface.empty() ? means : mid_surface);
}

}  // namespace neckline::forming
