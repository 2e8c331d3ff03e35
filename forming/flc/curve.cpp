#include "forming/flc/curve.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/thresholds.h"
#include "forming/flc/scatter.h"
#include "forming/specimen/specimen_names.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

bool has_curvature(const SpecimenResult& result) {
  return std::isfinite(result.curvature.major + result.curvature.minor + result.thickness_mm);
}

/// A fibre half a thickness below the surface is shorter, by half the thickness over the radius.
Limit on_mid_surface(const Limit& outer, const SpecimenResult& result) {
  if (!has_curvature(result))
    throw InputError(
        text("the curvature of {} is not known, so it has no strains for the mid-surface. They need a field with "
             "positions, evaluated by this version",
             result.entry.name));
  const double depth_mm = result.thickness_mm * std::exp(-outer.major - outer.minor) / 2;
  return {outer.stage, outer.major + std::log1p(-depth_mm * result.curvature.major),
          outer.minor + std::log1p(-depth_mm * result.curvature.minor)};
}

/// A punch first stretches the sheet both ways, which moves the whole path to the right. This subtracts that
/// biaxial start, and needs no material model. Without positions the curvature is not known, so the outer surface
/// is used instead of the middle.
Limit on_flat_sheet(const Limit& outer, const SpecimenResult& result) {
  const double start = straight_part(result.core_path, outer.major).biaxial_start;
  if (std::isnan(start))
    throw InputError(
        text("There is no flat-sheet curve. In every specimen, stage 1 must be at 30 % of the limit strain or "
             "lower. The report lists the specimens that start later, such as {}. "
             "Export more early stages, or use --mid-surface --margin 0.08 instead of --flat-sheet. Near plane "
             "strain, the mid-surface curve can be 0.08 too high for flat sheet.",
             result.entry.name));
  Limit limit = has_curvature(result) ? on_mid_surface(outer, result) : outer;
  if (!(result.curvature.major < 1 / kFlattestDomeMm)) limit.minor -= std::max(start, 0.0);
  return limit;
}

/// Merges two points as if their specimens had been averaged together.
CurvePoint merged(CurvePoint point, const CurvePoint& other) {
  const auto squares = [](const CurvePoint& part) {
    return part.specimens > 1 ? (part.specimens - 1) * std::pow(part.major_deviation, 2) : 0;
  };
  const int count = point.specimens + other.specimens;
  const double share = 1.0 * other.specimens / count;
  point.major_deviation = std::sqrt(
      (squares(point) + squares(other) + share * point.specimens * std::pow(point.major - other.major, 2)) /
      (count - 1));
  point.major = std::lerp(point.major, other.major, share);
  point.minor = std::lerp(point.minor, other.minor, share);
  point.specimens = count;
  point.cracked += other.cracked;
  return point;
}

template <class LimitOf>
Curve mean_by_geometry(const std::vector<SpecimenResult>& results, const std::string& method, Surface surface,
                       const LimitOf& limit_of) {
  struct Limits {
    std::vector<double> major, minor, variance;
  };
  std::map<std::string, Limits> by_geometry;
  for (const SpecimenResult& result : results) {
    std::optional<Limit> limit = result.left_out.empty() ? limit_of(result) : std::nullopt;
    if (!limit) continue;
    if (surface == Surface::mid) limit = on_mid_surface(*limit, result);
    if (surface == Surface::flat) limit = on_flat_sheet(*limit, result);
    Limits& limits = by_geometry[result.entry.geometry];
    limits.major.push_back(limit->major);
    limits.minor.push_back(limit->minor);
    limits.variance.push_back(std::pow(result.methods.at(method).uncertainty, 2));
  }
  Curve curve;
  for (const auto& [geometry, limits] : by_geometry) {
    curve.push_back({.geometry = geometry,
                     .major = stats::mean(limits.major),
                     .minor = stats::mean(limits.minor),
                     .major_deviation = stats::standard_deviation(limits.major),
                     .uncertainty = std::sqrt(stats::mean(limits.variance)),
                     .specimens = static_cast<int>(limits.major.size())});
  }
  set_confidence(curve);
  std::ranges::stable_sort(curve, {}, &CurvePoint::minor);
  return curve;
}

}  // namespace

Curve limit_curve(const std::vector<SpecimenResult>& results, const std::string& method, const std::string& reading,
                  Surface surface) {
  return mean_by_geometry(results, method, surface, [&](const SpecimenResult& result) -> std::optional<Limit> {
    const auto onset = result.methods.find(method);
    if (onset == result.methods.end() || onset->second.status != Status::necked) return std::nullopt;
    if (reading.empty()) return onset->second.limit;
    const auto found = onset->second.other_limits.find(reading);
    return found == onset->second.other_limits.end() ? std::nullopt : std::optional(found->second);
  });
}

std::optional<Limit> fracture_limit(const SpecimenResult& result, const std::string& method) {
  const auto onset = result.methods.find(method);
  if (!result.ending.cracked || onset == result.methods.end() || onset->second.status != Status::no_neck)
    return std::nullopt;
  return limit_at(result.core_path, result.ending.last_valid_stage);
}

Curve fracture_points(const std::vector<SpecimenResult>& results, const std::string& method, Surface surface) {
  return mean_by_geometry(results, method, surface,
                          [&](const SpecimenResult& result) { return fracture_limit(result, method); });
}

std::optional<Limit> limit_by(const SpecimenResult& result, const std::string& method) {
  const auto onset = result.methods.find(method);
  return onset != result.methods.end() && onset->second.status == Status::necked ? onset->second.limit
                                                                                 : fracture_limit(result, method);
}

Curve whole_curve(Curve limits, const Curve& fractures, const std::vector<SpecimenResult>& results) {
  for (CurvePoint point : fractures) {
    point.cracked = point.specimens;
    add_point(limits, std::move(point));
  }
  for (CurvePoint& point : limits) {
    std::vector<double> ratios;
    for (const SpecimenResult& result : results) {
      if (result.left_out.empty() && geometry_key(result.entry.geometry) == geometry_key(point.geometry))
        ratios.push_back(straight_part(result.core_path, point.major).ratio);
    }
    point.path_ratio = stats::mean(ratios);
  }
  set_confidence(limits);
  return limits;
}

Curve whole_curve(const std::vector<SpecimenResult>& results, const std::string& method, Surface surface) {
  return whole_curve(limit_curve(results, method, {}, surface), fracture_points(results, method, surface), results);
}

bool knows_mid_surface(const std::vector<SpecimenResult>& results) {
  return std::ranges::all_of(results, [](const SpecimenResult& result) {
    return !result.error.empty() || !result.left_out.empty() || has_curvature(result);
  });
}

std::vector<std::string> without_whole_path(const std::vector<SpecimenResult>& results, const std::string& method) {
  std::vector<std::string> names;
  for (const SpecimenResult& result : results) {
    const std::optional<Limit> limit = limit_by(result, method);
    if (limit && result.left_out.empty() && std::isnan(straight_part(result.core_path, limit->major).biaxial_start))
      names.push_back(result.entry.name);
  }
  return names;
}

void add_point(Curve& curve, CurvePoint point) {
  if (const CurvePoint* same = point_of(curve, point.geometry)) {
    point = merged(*same, point);
    curve.erase(curve.begin() + (same - curve.data()));
  }
  curve.insert(std::ranges::upper_bound(curve, point.minor, {}, &CurvePoint::minor), point);
}

const CurvePoint& lowest_point(const Curve& curve) {
  return *std::ranges::min_element(curve, {}, &CurvePoint::major);
}

int specimens_in(const Curve& curve) {
  int count = 0;
  for (const CurvePoint& point : curve) count += point.specimens;
  return count;
}

const CurvePoint* point_of(const Curve& curve, const std::string& geometry) {
  if (geometry.empty()) return nullptr;
  const auto found = std::ranges::find(curve, geometry_key(geometry),
                                       [](const CurvePoint& point) { return geometry_key(point.geometry); });
  return found == curve.end() ? nullptr : &*found;
}

double major_at(const Curve& curve, double minor) {
  if (curve.empty() || minor < curve.front().minor || minor > curve.back().minor) return NAN;
  const auto right = std::ranges::lower_bound(curve, minor, {}, &CurvePoint::minor);
  if (right == curve.begin()) return right->major;
  return std::lerp(right[-1].major, right->major, (minor - right[-1].minor) / (right->minor - right[-1].minor));
}

double major_at_or_end(const Curve& curve, double minor) {
  return major_at(curve, std::clamp(minor, curve.front().minor, curve.back().minor));
}

double keeler_brazier(double thickness_mm, double n, double minor) {
  constexpr double kMostN = 0.21;
  const double engineering = (23.3 + 14.13 * thickness_mm) * std::min(n, kMostN) / kMostN / 100;
  return minor < 0 ? std::log1p(engineering) - minor : std::log1p(engineering + 0.6 * std::expm1(minor));
}

}  // namespace neckline::forming
