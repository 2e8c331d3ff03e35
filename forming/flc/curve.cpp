#include "forming/flc/curve.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/flc/scatter.h"
#include "forming/specimen/specimen_names.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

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

/// Limits that are averaged.
struct Sample {
  std::vector<double> major, minor, variance;

  void add(double major_strain, double minor_strain, double own_variance) {
    major.push_back(major_strain);
    minor.push_back(minor_strain);
    variance.push_back(own_variance);
  }
};

/// Points of one test scatter far less than tests do, so they are averaged first, and count once.
template <class LimitOf>
Curve mean_by_geometry(const Records& records, const std::string& method, Surface surface,
                       const LimitOf& limit_of) {
  std::map<std::string, std::map<std::string, Sample>> tests_by_geometry;
  for (const SpecimenRecord& record : records) {
    const std::optional<Limit> outer = record.counts() ? limit_of(record) : std::nullopt;
    if (!outer) continue;
    const std::optional<Limit> limit = on_surface(surface, *outer, record);
    if (!limit) return {};
    std::map<std::string, Sample>& tests = tests_by_geometry[record.geometry];
    // No name has a line break.
    tests[record.test.empty() ? text("\n{}", tests.size()) : lower_case(record.test)].add(
        limit->major, limit->minor, std::pow(record.methods.at(method).uncertainty, 2));
  }
  Curve curve;
  for (const auto& [geometry, tests] : tests_by_geometry) {
    Sample repeats;
    for (const auto& [name, points] : tests)
      repeats.add(stats::mean(points.major), stats::mean(points.minor), stats::mean(points.variance));
    curve.push_back({.geometry = geometry,
                     .major = stats::mean(repeats.major),
                     .minor = stats::mean(repeats.minor),
                     .major_deviation = stats::standard_deviation(repeats.major),
                     .uncertainty = std::sqrt(stats::mean(repeats.variance)),
                     .specimens = static_cast<int>(tests.size())});
  }
  set_confidence(curve);
  std::ranges::stable_sort(curve, {}, &CurvePoint::minor);
  return curve;
}

/// Whether another point of the same test has found a neck.
bool necked_elsewhere(const SpecimenRecord& record, const Records& records, const std::string& method) {
  return !record.test.empty() && std::ranges::any_of(records, [&](const SpecimenRecord& other) {
    return other.counts() && other.geometry == record.geometry &&
           lower_case(other.test) == lower_case(record.test) && other.methods.contains(method) &&
           other.methods.at(method).status == Status::necked;
  });
}

}  // namespace

Curve limit_curve(const Records& records, const std::string& method, const std::string& reading, Surface surface) {
  return mean_by_geometry(records, method, surface, [&](const SpecimenRecord& record) -> std::optional<Limit> {
    const auto answer = record.methods.find(method);
    if (answer == record.methods.end() || answer->second.status != Status::necked) return std::nullopt;
    if (reading.empty()) return answer->second.limit;
    const auto found = answer->second.readings.find(reading);
    return found == answer->second.readings.end() ? std::nullopt : std::optional(found->second);
  });
}

std::optional<Limit> strain_at_crack(const SpecimenRecord& record) {
  if (!record.cracked || record.core_path.major.empty()) return std::nullopt;
  return Limit{.major = record.core_path.major.back(), .minor = record.core_path.minor.back()};
}

std::optional<Limit> fracture_limit(const SpecimenRecord& record, const std::string& method) {
  const auto answer = record.methods.find(method);
  return answer != record.methods.end() && answer->second.status == Status::no_neck ? strain_at_crack(record)
                                                                                    : std::nullopt;
}

std::optional<Limit> fracture_limit(const SpecimenResult& result, const std::string& method) {
  if (!fracture_limit(record_of(result), method)) return std::nullopt;
  return limit_at(result.core_path, result.ending.last_valid_stage);
}

Curve fracture_points(const Records& records, const std::string& method, Surface surface) {
  return mean_by_geometry(records, method, surface, [&](const SpecimenRecord& record) {
    return necked_elsewhere(record, records, method) ? std::nullopt : fracture_limit(record, method);
  });
}

std::optional<Limit> limit_by(const SpecimenRecord& record, const std::string& method) {
  const auto answer = record.methods.find(method);
  return answer != record.methods.end() && answer->second.status == Status::necked ? answer->second.limit
                                                                                   : fracture_limit(record, method);
}

Curve whole_curve(Curve limits, const Curve& fractures, const Records& records) {
  for (CurvePoint point : fractures) {
    point.cracked = point.specimens;
    add_point(limits, std::move(point));
  }
  for (CurvePoint& point : limits) {
    std::vector<double> ratios;
    for (const SpecimenRecord& record : records) {
      if (record.counts() && record.geometry == point.geometry)
        ratios.push_back(straight_part(record.core_path, point.major).ratio);
    }
    point.path_ratio = stats::mean(ratios);
  }
  set_confidence(limits);
  return limits;
}

Curve whole_curve(const Records& records, const std::string& method) {
  return whole_curve(limit_curve(records, method), fracture_points(records, method), records);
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
