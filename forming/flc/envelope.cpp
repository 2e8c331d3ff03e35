#include "forming/flc/envelope.h"

#include <algorithm>
#include <set>

namespace neckline::forming {
namespace {

/// The length, in minor strain, of a segment that only gives an end its slope.
constexpr double kGuardStep = 0.05;
/// Strains that differ by less are printed alike.
constexpr double kUnprinted = 2e-6;

double with_left_slope(const Curve& curve, double slope, double minor) {
  return major_at_or_end(curve, minor) + slope * std::max(curve.front().minor - minor, 0.0);
}

Curve lower_of(const Curve& a, const Curve& b, double slope) {
  std::set<double> corners;
  for (const Curve* curve : {&a, &b})
    std::ranges::transform(*curve, std::inserter(corners, corners.end()), &CurvePoint::minor);
  Curve lower;
  double before = 0;
  for (const double minor : corners) {
    const double major = with_left_slope(a, slope, minor), excess = major - with_left_slope(b, slope, minor);
    // Between two corners both are straight, so they cross once at most.
    if (before * excess < 0) {
      const double crossing = std::lerp(lower.back().minor, minor, before / (before - excess));
      lower.push_back({.major = with_left_slope(a, slope, crossing), .minor = crossing});
    }
    lower.push_back({.major = major - std::max(excess, 0.0), .minor = minor});
    before = excess;
  }
  return lower;
}

/// Two geometries may end at nearly the same minor strain, with different limits. No sheet has such a cliff, and a
/// solver that resamples the curve would miss its foot. So the curve rises from there only so steeply.
Curve without_cliffs(const Curve& curve, double left_slope) {
  constexpr double kCliffSlope = 10, kReach = 1;
  Curve lowest = curve;
  for (std::size_t i = 1; i < curve.size(); ++i) {
    if (std::abs(curve[i].major - curve[i - 1].major) <= kCliffSlope * (curve[i].minor - curve[i - 1].minor))
      continue;
    const CurvePoint& foot = std::ranges::min(curve[i - 1], curve[i], {}, &CurvePoint::major);
    const CurvePoint left{"", foot.major + kCliffSlope * kReach, foot.minor - kReach},
        right{"", left.major, foot.minor + kReach};
    lowest = lower_of(lowest, {left, foot, right}, left_slope);
    if (lowest.front().minor == left.minor) lowest.erase(lowest.begin());
    if (lowest.back().minor == right.minor) lowest.pop_back();
  }
  return lowest;
}

}  // namespace

double left_slope_of(const Curve& curve) {
  return (curve[0].major - curve[1].major) / (curve[1].minor - curve[0].minor);
}

double allowed_at(const Curve& curve, double minor) { return with_left_slope(curve, left_slope_of(curve), minor); }

Curve corners_of(const Curve& curve, double tolerance) {
  Curve corners{curve.front()};
  auto skipped = curve.begin() + 1;
  for (auto point = skipped; point < curve.end() - 1; ++point) {
    const Curve chord{corners.back(), point[1]};
    if (std::all_of(skipped, point + 1, [&](const CurvePoint& inner) {
          return std::abs(major_at(chord, inner.minor) - inner.major) < tolerance;
        }))
      continue;
    corners.push_back(*point);
    skipped = point + 1;
  }
  if (curve.size() > 1) corners.push_back(curve.back());
  return corners;
}

Curve without_twins(const Curve& points) {
  Curve curve;
  for (const CurvePoint& point : points) {
    if (curve.empty() || point.minor - curve.back().minor >= kLeastMinorStep) curve.push_back(point);
    curve.back().major = std::min(curve.back().major, point.major);
  }
  return curve;
}

Curve lower_envelope(const NamedCurves& curves) {
  // Rounding would tilt a shorter end segment.
  constexpr double kShortestEnd = 0.04, kSameSlope = 1e-9;
  const double slope = std::ranges::min(curves, {}, &NamedCurve::left_slope).left_slope;
  Curve lowest = curves.front().points;
  for (const NamedCurve& curve : curves) lowest = lower_of(lowest, curve.points, slope);
  Curve envelope = without_twins(corners_of(without_cliffs(lowest, slope), kUnprinted));
  if (const CurvePoint first = envelope.front(); envelope.size() < 2 ||
                                                 envelope[1].minor - first.minor < kShortestEnd ||
                                                 std::abs(left_slope_of(envelope) - slope) > kSameSlope)
    envelope.insert(envelope.begin(),
                    {.major = first.major + slope * kGuardStep, .minor = first.minor - kGuardStep});
  if (const CurvePoint last = envelope.back(); last.major != envelope.end()[-2].major)
    envelope.push_back({.major = last.major, .minor = last.minor + kGuardStep});
  return envelope;
}

}  // namespace neckline::forming
