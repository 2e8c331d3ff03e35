#include "forming/flc/gaps.h"

#include <algorithm>

namespace neckline::forming {
namespace {

/// In major strain: about twice the scatter between repeats.
constexpr double kClearlyLower = 0.035;

/// How far the bottom of a V through both points lies below their line, if its sides are as steep as a curve gets.
double deepest_dip(const CurvePoint& left, const CurvePoint& right) {
  constexpr double kSteepest = 2.2;
  const double width = right.minor - left.minor, slope = (right.major - left.major) / width;
  return width * (kSteepest * kSteepest - slope * slope) / (2 * kSteepest);
}

}  // namespace

double weakest_ratio(const CurvePoint& point) {
  constexpr double kLeastBiaxialStart = 0.012, kOnADome = 0.05;
  return point.minor - point.path_ratio * point.major > kLeastBiaxialStart ? kOnADome : 0;
}

double strain_ratio(const CurvePoint& point) {
  return std::isnan(point.path_ratio) ? point.minor / point.major : point.path_ratio;
}

int side_of_minimum(const CurvePoint& point) {
  constexpr double kMostToTheLeft = 0.1, kMostRatio = 0.16;
  // The biaxial start moves the end point's ratio further to the right.
  constexpr double kMostEndRatio = 0.2;
  if (strain_ratio(point) < weakest_ratio(point) - kMostToTheLeft) return -1;
  return strain_ratio(point) <= (std::isnan(point.path_ratio) ? kMostEndRatio : kMostRatio) ? 0 : 1;
}

Notices gaps_in(const Curve& curve, const Curve& uncounted) {
  Notices gaps;
  if (std::ranges::count(curve, 0, side_of_minimum) == 0) {
    const auto right = std::ranges::find(curve, 1, side_of_minimum);
    if (right == curve.begin() || right == curve.end()) {
      gaps.push_back({Notice::no_minimum});
    } else if (deepest_dip(right[-1], *right) > kClearlyLower) {
      gaps.push_back({.kind = Notice::hidden_dip,
                      .names = listed({right[-1].geometry, right->geometry}),
                      .from = right[-1].minor,
                      .to = right->minor});
    }
  }
  for (const CurvePoint& seen : curve.empty() ? Curve() : uncounted) {
    if (const double allowed = major_at_or_end(curve, seen.minor); seen.major < allowed - kClearlyLower)
      gaps.push_back({Notice::neck_below, seen.geometry, seen.major, allowed, seen.minor, seen.minor});
  }
  return gaps;
}

Notices gaps_in_finished(const Curve& curve) {
  constexpr double kMostToTheLeft = 0.02;
  const bool has_minimum = std::ranges::any_of(curve, [](const CurvePoint& point) {
    return point.minor >= -kMostToTheLeft && point.minor <= kMostBiaxialStart;
  });
  return has_minimum ? Notices() : Notices{{Notice::coarse_curve}};
}

bool has_gap_between(const Notices& notices, const CurvePoint& left, const CurvePoint& right) {
  return std::ranges::any_of(notices,
                             [&](const Notice& gap) { return gap.from < right.minor && gap.to > left.minor; });
}

}  // namespace neckline::forming
