#include "forming/flc/design_curve.h"

#include <algorithm>
#include <set>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/flc/smooth.h"

namespace neckline::forming {
namespace {

/// A solver needs minor strains that still rise after they are rounded for printing.
constexpr double kLeastMinorStep = 2e-5;
/// The length, in minor strain, of a segment that only gives an end its slope.
constexpr double kGuardStep = 0.05;

void check(const DesignOptions& options) {
  if (!(options.margin >= 0 && options.margin < 1))
    throw UsageError("--margin is a true strain from 0 to 1, such as 0.1");
  for (const std::optional<double>& end : {options.extend_left, options.extend_right}) {
    if (end && !(std::abs(*end) <= 2)) throw UsageError("a curve is extended to a true minor strain from -2 to 2");
  }
}

/// A straight line across plane strain, or a horizontal one towards it, would be far too high there. A sheet's left
/// branch falls at about constant thinning, so the curve is continued that way from its last point on the left.
void dip_at_plane_strain(DesignCurve& design) {
  Curve& curve = design.points;
  const auto right = std::ranges::lower_bound(curve, -kLeastMinorStep, {}, &CurvePoint::minor);
  if (right == curve.begin()) return;
  const double major = right[-1].major + right[-1].minor;
  if (major >= major_at(curve, 0)) return;
  design.treatments.push_back(
      text("Plane strain is not measured; it is given the thinning of {}", right[-1].geometry));
  curve.insert(right, {.major = major});
}

/// If even the nearest point is off the weakest strain path, the curve is continued to that path: horizontally from
/// the right, and at constant thinning from the left.
void lead_to_minimum(DesignCurve& design) {
  constexpr double kNearEnough = 0.06, kWorthAPoint = 0.005;
  const auto distance = [](const CurvePoint& point) {
    return std::fmin(std::abs(point.path_ratio - weakest_ratio(point)), 1);
  };
  const CurvePoint nearest = std::ranges::min(design.points, {}, distance);
  const double step = (weakest_ratio(nearest) - nearest.path_ratio) * nearest.major;
  const CurvePoint weakest{.major = nearest.major - std::max(step, 0.0), .minor = nearest.minor + step};
  if (distance(nearest) < kNearEnough || std::isnan(step) ||
      major_at_or_end(design.points, weakest.minor) < weakest.major + kWorthAPoint)
    return;
  design.treatments.push_back(
      text("Added a point beside {}, at a true minor strain of {:.3f}, where the minimum may lie", nearest.geometry,
           weakest.minor));
  add_point(design.points, weakest);
}

/// Towards equibiaxial strain a sheet may crack before it necks, at about the thinning that it has reached so far.
/// So a right branch that ends early is continued at that thinning, down to the height of the curve's minimum.
void fall_to_the_right(DesignCurve& design) {
  constexpr double kNearlyEquibiaxial = 0.7, kWorthAPoint = 0.02;
  const CurvePoint end = design.points.back();
  const double fall = std::min(end.major - lowest_point(design.points).major, (end.major - end.minor) / 2);
  if (end.minor > kNearlyEquibiaxial * end.major || fall < kWorthAPoint) return;
  design.treatments.emplace_back(
      "Equibiaxial strain is not measured: the right end continues at constant thinning");
  design.points.push_back({.major = end.major - fall, .minor = end.minor + fall});
}

/// Subtracts the margin. Where two points are too close to distinguish, it keeps the lower one.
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

/// By how much the first segment rises towards the left.
double left_slope(const Curve& curve) {
  return (curve[0].major - curve[1].major) / (curve[1].minor - curve[0].minor);
}

double with_left_slope(const Curve& curve, double slope, double minor) {
  return major_at_or_end(curve, minor) + slope * std::max(curve.front().minor - minor, 0.0);
}

/// Continues the curve horizontally as far as plane strain, and from there rising at this slope.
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

/// Solvers extrapolate the end segments. So the right one is horizontal, and the left one never falls. A left
/// branch flattens towards uniaxial tension, so a steep end is continued at half the slope of constant thinning.
void guard_ends(Curve& curve, const DesignOptions& options) {
  constexpr double kSteep = 0.8, kGuardSlope = 0.5, kRounding = 1e-9;
  const double slope = left_slope(curve);
  if (slope < 0 || slope > (options.extend_left ? 1 : kSteep) + kRounding || (slope > 0 && curve[0].minor > 0))
    continue_left(curve, std::min(curve[0].minor, 0.0) - kGuardStep, std::clamp(slope, 0.0, kGuardSlope));
  if (curve.back().major != curve.end()[-2].major) continue_right(curve, curve.back().minor + kGuardStep);
}

}  // namespace

std::vector<std::string> what_is_lacking(const Curve& curve, const DesignOptions& options) {
  check(options);
  std::vector<std::string> lacks;
  if (const std::size_t count = with_margin(curve, 0).size(); count < 2)
    lacks.push_back(text("A curve needs two geometries, and this one has {}.", count));
  if (options.lower && Scatter(curve).freedom() == 0)
    lacks.emplace_back("A lower curve needs repeats, and no geometry has any.");
  return lacks;
}

DesignCurve design_curve(Curve measured, const Notices& gaps, const DesignOptions& options) {
  if (const std::vector<std::string> lacks = what_is_lacking(measured, options); !lacks.empty())
    throw Error(lacks.front());
  DesignCurve design{.points = std::move(measured)};
  Curve& curve = design.points;
  design.treatments.push_back(text("The points of the tests lie at true minor strains from {:.3f} to {:.3f}",
                                   curve.front().minor, curve.back().minor));
  if (options.lower) {
    curve = lower_curve(curve, *options.lower);
    design.treatments.push_back(text("Lower curve: {:g} % of specimens neck above it (confidence {:g} %)",
                                     100 * options.lower->share, 100 * options.lower->confidence));
  }
  if (gaps.empty()) lead_to_minimum(design);
  for (const Notice& gap : gaps) {
    if (gap.kind != Notice::neck_below) dip_at_plane_strain(design);
    if (gap.kind == Notice::neck_below && gap.value < major_at_or_end(curve, gap.from))
      add_point(curve, {.major = gap.value, .minor = gap.from});
  }
  if (options.smooth) {
    curve = smooth_curve(curve);
    design.treatments.emplace_back("Smoothed");
  }
  if (!options.extend_right) fall_to_the_right(design);
  curve = with_margin(curve, options.margin);
  if (options.margin > 0) design.treatments.push_back(text("Lowered by a margin of {:g}", options.margin));
  if (options.extend_left) continue_left(curve, *options.extend_left, 1);
  if (options.extend_right) continue_right(curve, *options.extend_right);
  const std::size_t points = curve.size();
  guard_ends(curve, options);
  if (curve.size() > points)
    design.treatments.emplace_back("The end points lie outside the tested range. They are cautious estimates");
  return design;
}

Curve moved_to_plane_strain(Curve curve, const Curve& measured) {
  // More than the biaxial start of any simulated sheet. A minimum further right has another cause.
  constexpr double kMostShift = 0.08;
  // The minimum is the first one after the left branch. Towards equibiaxial strain the curve may fall again.
  auto minimum = std::ranges::upper_bound(measured, 0, {}, &CurvePoint::minor);
  if (minimum != measured.begin()) --minimum;
  while (minimum + 1 != measured.end() && minimum[1].major < minimum->major) ++minimum;
  for (CurvePoint& point : curve) point.minor -= std::clamp(minimum->minor, 0.0, kMostShift);
  return curve;
}

double allowed_at(const Curve& curve, double minor) { return with_left_slope(curve, left_slope(curve), minor); }

Curve lower_envelope(const std::vector<Curve>& curves) {
  if (curves.size() == 1) return curves.front();
  const double slope = left_slope(std::ranges::min(curves, {}, left_slope));
  const auto at = [&](const Curve& curve, double minor) { return with_left_slope(curve, slope, minor); };
  std::set<double> corners;
  for (const Curve& curve : curves)
    std::ranges::transform(curve, std::inserter(corners, corners.end()), &CurvePoint::minor);
  // Between two corners every curve is straight, so two of them cross once at most.
  std::set<double> places = corners;
  for (auto right = std::next(corners.begin()); right != corners.end(); ++right) {
    for (const Curve& a : curves) {
      for (const Curve& b : curves) {
        const double left = *std::prev(right), before = at(a, left) - at(b, left),
                     after = at(a, *right) - at(b, *right);
        if (before > 0 && after < 0) places.insert(std::lerp(left, *right, before / (before - after)));
      }
    }
  }
  places.insert({*corners.begin() - kGuardStep, *corners.rbegin() + kGuardStep});
  Curve envelope;
  for (const double minor : places) {
    CurvePoint& point = envelope.emplace_back(CurvePoint{.major = HUGE_VAL, .minor = minor});
    for (const Curve& curve : curves) point.major = std::min(point.major, at(curve, minor));
  }
  return with_margin(envelope, 0);
}

}  // namespace neckline::forming
