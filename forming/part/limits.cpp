#include "forming/part/limits.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/field/thresholds.h"
#include "forming/flc/design_curve.h"

namespace neckline::forming {
namespace {

double fifth_of_minimum(const Curve& curve) { return lowest_point(curve).major / 5; }

}  // namespace

void CheckLimits::set_curve(const Curve& design) {
  curve = design;
  const double far_left = std::min(-kMostStrain, design.front().minor - 1);
  const CurvePoint &first = design.front(),
                   end{.major = std::max(allowed_at(design, far_left), first.major), .minor = far_left};
  // Where the continued curve allows less than this thinning, the line of this thinning takes over.
  const double least = std::min(fifth_of_minimum(design), first.major + first.minor),
               thinning = end.major + end.minor;
  if (thinning >= least) {
    curve.insert(curve.begin(), end);
    return;
  }
  const double turn = std::lerp(first.minor, far_left,
                                (first.major + first.minor - least) / (first.major + first.minor - thinning));
  if (turn < first.minor) curve.insert(curve.begin(), {.major = least - turn, .minor = turn});
  curve.insert(curve.begin(), {.major = least - far_left, .minor = far_left});
}

void CheckLimits::check() const {
  if (margin && !(*margin >= 0 && *margin < 1))
    throw UsageError("--margin is a true strain from 0 to 1, such as 0.05");
  if (most_thinning && !(*most_thinning >= 1 && *most_thinning <= 100))
    throw UsageError("--max-thinning is in % of the thickness, from 1 to 100");
  if (!(r_value >= 0.1 && r_value <= 10)) throw UsageError("--r-value must lie between 0.1 and 10");
}

double CheckLimits::marginal_below() const { return margin ? *margin : fifth_of_minimum(curve); }

Curve CheckLimits::curve_between(double from, double to) const {
  constexpr double kBeyond = 0.02;
  from = std::max(std::min(from, measured_from) - kBeyond, curve.front().minor);
  to = std::max(to + kBeyond, curve.back().minor);
  Curve shown{{.major = major_at_or_end(curve, from), .minor = from}};
  std::ranges::copy_if(curve, std::back_inserter(shown),
                       [&](const CurvePoint& point) { return point.minor > from; });
  if (to > shown.back().minor) shown.push_back({.major = shown.back().major, .minor = to});
  return shown;
}

}  // namespace neckline::forming
