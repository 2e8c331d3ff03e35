#include "forming/flc/design_curve.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/flc/smooth.h"

namespace neckline::forming {
namespace {

/// A solver needs minor strains that still rise as they are printed.
constexpr double kLeastMinorStep = 2e-5;
/// The length, in minor strain, of a segment that only gives an end its slope.
constexpr double kGuardStep = 0.05;

void check(const DesignOptions& options) {
  if (!(options.margin >= 0 && options.margin < 1))
    throw UsageError("--margin is a true strain from 0 to 1, such as 0.1");
  if (options.fractures && options.fractures != "include" && options.fractures != "omit")
    throw UsageError("--fractures must be include or omit");
  for (const std::optional<double>& end : {options.extend_left, options.extend_right}) {
    if (end && !(std::abs(*end) <= 2)) throw UsageError("a curve is extended to a true minor strain from -2 to 2");
  }
}

void take_fractures(const Curve& fractures, const DesignOptions& options, DesignCurve& design) {
  if (fractures.empty()) return;
  std::vector<std::string> names;
  for (const CurvePoint& fracture : fractures) names.push_back(fracture.geometry);
  if (!options.fractures) {
    throw Error(
        text("{} cracked without a neck, so its last strain is no necking limit. Give --fractures include to take "
             "it into the "
             "curve, or --fractures omit to leave it out",
             listed(names)));
  }
  const bool include = options.fractures == "include";
  design.treatments.push_back(
      text("Cracked without a neck and {}: {}", include ? "included" : "left out", listed(names)));
  if (!include) return;
  for (const CurvePoint& fracture : fractures) add_point(design.points, fracture);
}

/// A straight line across plane strain, or a level one towards it, would allow far too much there. A sheet's left
/// branch falls about at constant thinning, so the curve follows that down from its last point on the left.
void dip_at_plane_strain(DesignCurve& design) {
  Curve& curve = design.points;
  const auto right = std::ranges::lower_bound(curve, -kLeastMinorStep, {}, &CurvePoint::minor);
  if (right == curve.begin()) return;
  const double major = right[-1].major + right[-1].minor;
  if (major >= major_at(curve, 0)) return;
  design.cautions.push_back(text("Plane strain is not measured, but has the thinning of {}", right[-1].geometry));
  curve.insert(right, {.major = major});
}

/// Returns them, once the user has accepted those that need it.
Gaps judge_gaps(const Curve& fractures, std::vector<std::string> tested, const DesignOptions& options,
                DesignCurve& design) {
  // The user has already said what is to become of these.
  std::erase_if(tested, [&](const std::string& geometry) { return point_of(fractures, geometry) != nullptr; });
  Gaps gaps(design.points, tested);
  std::vector<std::string>& cautions = design.cautions;
  if (!gaps.without_limit.empty())
    cautions.push_back(text("Tested, but without a limit: {}", listed(gaps.without_limit)));
  if (gaps.far_from_minimum)
    cautions.emplace_back("No point lies near plane strain, where the curve has its minimum");
  if (!cautions.empty() && !options.accept_gaps) {
    std::string causes;
    for (const std::string& caution : cautions) causes += caution + ". ";
    throw Error(causes + "The curve may be too high there. Mend or repeat those tests, or give --accept-gaps");
  }
  if (gaps.lowest_at_an_end && !gaps.far_from_minimum)
    cautions.emplace_back("The lowest point is an end of the curve, so the minimum may be lower");
  return gaps;
}

/// Takes off the margin, and of points too close to tell apart keeps the lower.
Curve with_margin(const Curve& points, double margin) {
  Curve curve;
  for (CurvePoint point : points) {
    point.major -= margin;
    if (!(point.major > 0))
      throw UsageError(
          text("no strain is left at a minor strain of {:.3f}; take a smaller margin, or test more specimens",
               point.minor));
    if (curve.empty() || point.minor - curve.back().minor >= kLeastMinorStep) curve.push_back(point);
    curve.back().major = std::min(curve.back().major, point.major);
  }
  return curve;
}

/// Level as far as plane strain, and from there rising at this slope.
void continue_left(Curve& curve, double minor, double slope) {
  if (minor > curve.front().minor - kLeastMinorStep) return;
  if (slope > 0 && minor < -kLeastMinorStep && curve.front().minor > kLeastMinorStep)
    curve.insert(curve.begin(), {.major = curve.front().major});
  curve.insert(curve.begin(),
               {.major = curve.front().major + slope * std::max(std::min(curve.front().minor, 0.0) - minor, 0.0),
                .minor = minor});
}

void continue_right(Curve& curve, double minor) {
  if (minor > curve.back().minor + kLeastMinorStep) curve.push_back({.major = curve.back().major, .minor = minor});
}

/// Solvers extrapolate the end segments. So the left one may rise no faster than at constant thinning, nor fall,
/// and the right one is level.
void guard_ends(Curve& curve) {
  constexpr double kRounding = 1e-9;
  const double slope = (curve[0].major - curve[1].major) / (curve[1].minor - curve[0].minor);
  if (slope < 0 || slope > 1 + kRounding || (slope > 0 && curve[0].minor > 0))
    continue_left(curve, std::min(curve[0].minor, 0.0) - kGuardStep, std::clamp(slope, 0.0, 1.0));
  if (curve.back().major != curve.end()[-2].major) continue_right(curve, curve.back().minor + kGuardStep);
}

}  // namespace

DesignCurve design_curve(Curve limits, const Curve& fractures, const std::vector<std::string>& tested,
                         const DesignOptions& options) {
  check(options);
  DesignCurve design{.points = std::move(limits)};
  Curve& curve = design.points;
  take_fractures(fractures, options, design);
  if (const std::size_t count = with_margin(curve, 0).size(); count < 2)
    throw Error(text("a curve needs two geometries, and this one has {}", count));
  design.treatments.push_back(
      text("Measured from {:.3f} to {:.3f} of true minor strain", curve.front().minor, curve.back().minor));
  const Gaps gaps = judge_gaps(fractures, tested, options, design);
  if (options.lower) {
    curve = lower_curve(curve, *options.lower);
    if (curve.empty()) throw Error("a lower curve needs repeats, and no geometry has any");
    design.treatments.push_back(text("Lower curve: {:g} % of specimens exceed it with {:g} % confidence",
                                     100 * options.lower->share, 100 * options.lower->confidence));
  }
  if (gaps.far_from_minimum) dip_at_plane_strain(design);
  if (options.smooth) {
    curve = smooth_curve(curve);
    design.treatments.emplace_back("Smoothed");
  }
  curve = with_margin(curve, options.margin);
  if (options.extend_left) continue_left(curve, *options.extend_left, 1);
  if (options.extend_right) continue_right(curve, *options.extend_right);
  guard_ends(curve);
  return design;
}

}  // namespace neckline::forming
