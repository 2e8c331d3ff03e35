#include "forming/flc/design_curve.h"

#include <algorithm>
#include <span>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/flc/smooth.h"

namespace neckline::forming {
namespace {

void check(const DesignOptions& options) {
  if (!(options.margin >= 0 && options.margin < 1))
    throw UsageError("--margin is a true strain from 0 to 1, such as 0.1");
  for (const std::optional<double>& end : {options.extend_left, options.extend_right}) {
    if (end && !(std::abs(*end) <= 2)) throw UsageError("a curve is extended to a true minor strain from -2 to 2");
  }
}

/// A point that was not measured, but follows from one that was.
struct Estimate {
  std::string name;
  CurvePoint point;
  double source_minor;
};

/// A straight line across plane strain, or a horizontal one towards it, would be far too high there. A sheet's left
/// branch falls at about constant thinning, so the curve is continued that way from its last point on the left.
std::optional<Estimate> at_plane_strain(const Curve& curve) {
  const auto right = std::ranges::lower_bound(curve, -kLeastMinorStep, {}, &CurvePoint::minor);
  if (right == curve.begin()) return std::nullopt;
  const CurvePoint& left = right[-1];
  if (left.major + left.minor >= major_at(curve, 0)) return std::nullopt;
  return Estimate{text("Plane strain is not measured; it is given the thinning of {}",
                       left.geometry.empty() ? "the last point on its left" : left.geometry),
                  {.major = left.major + left.minor},
                  left.minor};
}

/// If even the nearest point is off the weakest strain path, the curve is continued to that path: horizontally from
/// the right, and at constant thinning from the left.
std::optional<Estimate> at_weakest_path(const Curve& curve) {
  constexpr double kNearEnough = 0.06, kWorthAPoint = 0.005;
  const auto distance = [](const CurvePoint& point) {
    return std::fmin(std::abs(point.path_ratio - weakest_ratio(point)), 1);
  };
  const CurvePoint nearest = std::ranges::min(curve, {}, distance);
  const double step = (weakest_ratio(nearest) - nearest.path_ratio) * nearest.major;
  const CurvePoint weakest{.major = nearest.major - std::max(step, 0.0), .minor = nearest.minor + step};
  if (distance(nearest) < kNearEnough || std::isnan(step) ||
      major_at_or_end(curve, weakest.minor) < weakest.major + kWorthAPoint)
    return std::nullopt;
  return Estimate{text("Added a point beside {}, at a true minor strain of {:.3f}, where the minimum may lie",
                       nearest.geometry, weakest.minor),
                  weakest, nearest.minor};
}

/// At each point, how far the lower curve lies below the mean.
Curve drops_of(const Curve& means, const std::optional<ToleranceBound>& bound) {
  Curve drops = bound ? lower_curve(means, *bound) : means;
  for (std::size_t i = 0; i < means.size(); ++i) drops[i] = {"", means[i].major - drops[i].major, means[i].minor};
  return drops;
}

/// A solver extrapolates the first segment. It must not fall towards the left. A left branch flattens towards
/// uniaxial tension, so a steep end is continued at half the slope of constant thinning.
double safe_left_slope(const Curve& curve, Origin origin) {
  constexpr double kSteep = 0.8, kFlatter = 0.5, kRounding = 1e-9;
  const double slope = std::max(left_slope_of(curve), 0.0);
  if (origin == Origin::card) return slope;
  return slope > kSteep + kRounding || curve.front().minor > 0 ? std::min(slope, kFlatter) : slope;
}

NamedCurve lowered(std::string name, const Curve& means, const Curve& drops, bool smooth, Origin origin) {
  Curve curve = without_twins(smooth ? smooth_curve(means) : means);
  const double slope = safe_left_slope(curve, origin);
  for (const CurvePoint& drop : smooth ? drops : Curve())
    add_point(curve, {.major = major_at_or_end(curve, drop.minor), .minor = drop.minor});
  for (CurvePoint& point : curve) point = {"", point.major - major_at_or_end(drops, point.minor), point.minor};
  return {std::move(name), without_twins(curve), slope};
}

/// Between each two points of `curve`, the taut line under them and under the `necks` that lie between.
Curve under_necks(const Curve& curve, const Curve& necks) {
  Curve taut{curve.front()};
  for (const CurvePoint& right : std::span(curve).subspan(1)) {
    const std::size_t fixed = taut.size();
    Curve between = necks;
    std::erase_if(between, [&, left = taut.back().minor](const CurvePoint& neck) {
      return neck.minor < left || neck.minor > right.minor;
    });
    between.push_back(right);
    for (const CurvePoint& next : between) {
      while (taut.size() > fixed && taut.back().major > major_at({taut.end()[-2], next}, taut.back().minor))
        taut.pop_back();
      taut.push_back(next);
    }
  }
  return without_twins(taut);
}

/// The curves that pass under the specimens which failed below `measured` and count for no mean.
void add_necks_below(NamedCurve measured, const Notices& gaps, NamedCurves& curves) {
  Curve necks;
  for (const Notice& gap : gaps) {
    if (gap.kind == Notice::neck_below) add_point(necks, {.major = gap.value, .minor = gap.from});
  }
  if (necks.empty()) return;
  measured.name = "Lowered to the specimens that failed below the curve";
  for (const CurvePoint& neck : necks) {
    if (!std::isnan(major_at(measured.points, neck.minor))) continue;
    NamedCurve& beyond = curves.emplace_back(measured);
    add_point(beyond.points, neck);
    if (neck.minor < measured.points.front().minor) beyond.left_slope = 0;
  }
  measured.points = under_necks(measured.points, necks);
  curves.push_back(std::move(measured));
}

/// Towards equibiaxial strain a sheet may crack before it necks, at about the thinning that it has reached so far.
/// So a right branch that ends early is continued at that thinning, down to the height of the curve's minimum.
bool fall_to_the_right(const CurvePoint& last_measured, NamedCurves& curves) {
  constexpr double kNearlyEquibiaxial = 0.7;
  if (last_measured.minor > kNearlyEquibiaxial * last_measured.major) return false;
  double lowest = HUGE_VAL;
  for (const NamedCurve& curve : curves) lowest = std::min(lowest, lowest_point(curve.points).major);
  bool falls = false;
  for (NamedCurve& curve : curves) {
    const CurvePoint end = curve.points.back();
    const double fall = std::min(end.major - lowest, (end.major - end.minor) / 2);
    if (fall < kLeastMinorStep) continue;
    curve.points.push_back({.major = end.major - fall, .minor = end.minor + fall});
    falls = true;
  }
  return falls;
}

/// Only left of plane strain does a curve rise. The user's extension does so at constant thinning.
void extend(NamedCurve& curve, const DesignOptions& options) {
  Curve& points = curve.points;
  const double left = options.extend_left.value_or(HUGE_VAL);
  const bool extends = left < points.front().minor - kLeastMinorStep;
  if (points.front().minor > kLeastMinorStep && (extends || curve.left_slope > 0))
    points.insert(points.begin(), {.major = points.front().major, .minor = extends ? std::max(left, 0.0) : 0});
  if (extends) curve.left_slope = left < 0 ? 1 : 0;
  if (left < points.front().minor - kLeastMinorStep)
    points.insert(points.begin(), {.major = points.front().major + points.front().minor - left, .minor = left});
  if (const double right = options.extend_right.value_or(-HUGE_VAL); right > points.back().minor + kLeastMinorStep)
    points.push_back({.major = points.back().major, .minor = right});
}

void subtract(double margin, Curve& curve) {
  for (CurvePoint& point : curve) {
    point.major -= margin;
    if (!(point.major >= kLeastMinorStep))
      throw UsageError(
          text("no strain is left at a minor strain of {:.3f}; take a smaller margin, or test more specimens",
               point.minor));
  }
}

NamedCurves curves_through(const Curve& measured, const Notices& gaps, const DesignOptions& options,
                           Origin origin) {
  const Curve drops = drops_of(measured, options.lower);
  NamedCurves curves{lowered("", measured, drops, options.smooth, origin)};
  const bool lacks_minimum =
      std::ranges::any_of(gaps, [](const Notice& gap) { return gap.kind != Notice::neck_below; });
  for (const std::optional<Estimate>& estimate :
       {at_weakest_path(measured), lacks_minimum ? at_plane_strain(measured) : std::nullopt}) {
    if (!estimate) continue;
    Curve means = measured, own_drops = drops;
    add_point(means, estimate->point);
    add_point(own_drops, {.major = std::max(major_at(drops, estimate->source_minor),
                                            major_at_or_end(drops, estimate->point.minor)),
                          .minor = estimate->point.minor});
    curves.push_back(lowered(estimate->name, means, own_drops, options.smooth, origin));
  }
  add_necks_below(lowered("", measured, drops, false, origin), gaps, curves);
  return curves;
}

}  // namespace

std::vector<std::string> what_is_lacking(const Curve& curve, const DesignOptions& options) {
  check(options);
  std::vector<std::string> lacks;
  if (const std::size_t count = without_twins(curve).size(); count < 2)
    lacks.push_back(text("A curve needs two geometries, and this one has {}.", count));
  if (options.lower && Scatter(curve).freedom() == 0)
    lacks.emplace_back("A lower curve needs repeats, and no geometry has any.");
  return lacks;
}

DesignCurve design_curve(const Curve& measured, const Notices& gaps, const DesignOptions& options, Origin origin) {
  if (const std::vector<std::string> lacks = what_is_lacking(measured, options); !lacks.empty())
    throw Error(lacks.front());
  DesignCurve design{.curves = curves_through(measured, gaps, options, origin)};
  std::vector<std::string>& treatments = design.treatments;
  if (origin != Origin::card)
    treatments.push_back(text("{} {:.3f} to {:.3f}", origin == Origin::tests ? kTestedRange : kGivenRange,
                              measured.front().minor, measured.back().minor));
  if (options.lower)
    treatments.push_back(text("{} {:g} % of specimens neck above it (confidence {:g} %)", kLowerCurve,
                              100 * options.lower->share, 100 * options.lower->confidence));
  for (const NamedCurve& curve : design.curves) {
    if (!curve.name.empty() && std::ranges::count(treatments, curve.name) == 0) treatments.push_back(curve.name);
  }
  if (options.smooth) treatments.emplace_back("Smoothed");
  if (origin != Origin::card && !options.extend_right && fall_to_the_right(measured.back(), design.curves))
    treatments.emplace_back("Equibiaxial strain is not measured: the right end continues at constant thinning");
  for (NamedCurve& curve : design.curves) {
    extend(curve, options);
    subtract(options.margin, curve.points);
  }
  if (options.margin > 0) treatments.push_back(text("Lowered by a margin of {:g}", options.margin));
  if (options.extend_left || options.extend_right) treatments.emplace_back("Extended as the user has asked");
  if (const Curve points = design.points();
      points.front().minor < std::min(measured.front().minor, options.extend_left.value_or(HUGE_VAL)) ||
      points.back().minor > std::max(measured.back().minor, options.extend_right.value_or(-HUGE_VAL)))
    treatments.emplace_back("The end points lie outside the tested range. They are cautious estimates");
  return design;
}

}  // namespace neckline::forming
