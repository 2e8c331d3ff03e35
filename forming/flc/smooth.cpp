#include "forming/flc/smooth.h"

#include <algorithm>
#include <array>

namespace neckline::forming {
namespace {

/// A very uncertain limit must not let the smooth curve rise much higher.
constexpr double kMostAllowance = 0.02;

struct Shape {
  /// The minimum.
  double minor, major;
  /// The downward slope of the line, and the upward slope at the start of the right branch.
  double fall, rise;
  /// The range of minor strain over which that slope decays to 1 / e.
  double reach;

  [[nodiscard]] double left_part(double at) const { return std::max(minor - at, 0.0); }
  [[nodiscard]] double right_part(double at) const {
    return -reach * std::expm1(-std::max(at - minor, 0.0) / reach);
  }
  [[nodiscard]] double at(double x) const { return major + fall * left_part(x) + rise * right_part(x); }
};

/// The straight lines between the points, raised by their uncertainty, at the points and at some places between
/// them.
Curve lines_of(const Curve& curve, double most_allowance) {
  constexpr int kPlaces = 4;
  Curve ceiling;
  for (const CurvePoint& point : curve) {
    const CurvePoint next{.major = point.major + std::fmin(std::fmax(point.uncertainty, 0), most_allowance),
                          .minor = point.minor};
    for (int left = kPlaces; left > 1 && &point != &curve.front(); --left)
      ceiling.push_back({.major = std::lerp(ceiling.back().major, next.major, 1.0 / left),
                         .minor = std::lerp(ceiling.back().minor, next.minor, 1.0 / left)});
    ceiling.push_back(next);
  }
  return ceiling;
}

/// Sets the slopes and height of `shape`, whose place and reach are given, and returns the summed squared misfit.
double fit_branches(const Curve& curve, Shape& shape) {
  constexpr int kSlopes = 60;
  constexpr double kSteepest = 3;
  const auto parts_of = [&](const Curve& places) {
    std::vector<std::array<double, 3>> parts;
    for (const CurvePoint& point : places)
      parts.push_back({point.major, shape.left_part(point.minor), shape.right_part(point.minor)});
    return parts;
  };
  const auto points = parts_of(lines_of(curve, 0)), ceiling = parts_of(lines_of(curve, kMostAllowance));
  const auto count = static_cast<double>(points.size());
  double least = HUGE_VAL;
  for (int i = 0; i <= kSlopes; ++i) {
    for (int j = 0; j <= kSlopes; ++j) {
      const double fall = kSteepest * i / kSlopes, rise = kSteepest * j / kSlopes;
      double sum = 0, squares = 0, highest = HUGE_VAL;
      for (const auto [major, left, right] : points) {
        const double height = major - fall * left - rise * right;
        sum += height;
        squares += height * height;
      }
      for (const auto [major, left, right] : ceiling)
        highest = std::min(highest, major - fall * left - rise * right);
      const double major = std::min(sum / count, highest),
                   misfit = squares - 2 * major * sum + count * major * major;
      if (misfit >= least) continue;
      least = misfit;
      shape = {.minor = shape.minor, .major = major, .fall = fall, .rise = rise, .reach = shape.reach};
    }
  }
  return least;
}

Shape best_shape(const Curve& curve) {
  constexpr int kPlaces = 6;
  // With few points, many shapes fit equally well. The one whose minimum is nearest to the measured one wins.
  constexpr double kPull = 0.01;
  const auto lowest = curve.begin() + (&lowest_point(curve) - curve.data());
  const double left = (lowest == curve.begin() ? lowest : lowest - 1)->minor,
               right = (lowest + 1 == curve.end() ? lowest : lowest + 1)->minor;
  Shape best{};
  double least = HUGE_VAL;
  for (int place = 1 - kPlaces; place < kPlaces; ++place) {
    for (const double reach : {0.1, 0.2, 0.4, 0.8}) {
      Shape shape{.minor = std::lerp(lowest->minor, place < 0 ? left : right, 1.0 * std::abs(place) / kPlaces),
                  .reach = reach};
      const double misfit = fit_branches(curve, shape) + kPull * std::pow(shape.minor - lowest->minor, 2);
      if (misfit >= least) continue;
      least = misfit;
      best = shape;
    }
  }
  return best;
}

}  // namespace

Curve smooth_curve(const Curve& curve) {
  constexpr double kStep = 0.02;
  if (curve.size() < 3) return curve;
  const Shape shape = best_shape(curve);
  Curve smooth;
  const Curve ceiling = lines_of(curve, kMostAllowance);
  const auto add = [&](double minor) {
    smooth.push_back({.major = std::fmin(shape.at(minor), major_at(ceiling, minor)), .minor = minor});
  };
  if (curve.front().minor < shape.minor) add(curve.front().minor);
  add(shape.minor);
  const auto steps = static_cast<int>(std::ceil((curve.back().minor - shape.minor) / kStep));
  for (int step = 1; step <= steps; ++step) add(std::lerp(shape.minor, curve.back().minor, 1.0 * step / steps));
  return smooth;
}

}  // namespace neckline::forming
