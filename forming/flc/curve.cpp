#include "forming/flc/curve.h"

#include <algorithm>

#include "stats/summary.h"

namespace neckline::forming {
namespace {

template <class LimitOf>
Curve mean_by_geometry(const std::vector<SpecimenResult>& results, const std::string& method,
                       const LimitOf& limit_of) {
  struct Limits {
    std::vector<double> major, minor, variance;
  };
  std::map<std::string, Limits> by_geometry;
  for (const SpecimenResult& result : results) {
    const std::optional<Limit> limit = result.left_out.empty() ? limit_of(result) : std::nullopt;
    if (!limit) continue;
    Limits& limits = by_geometry[result.entry.geometry];
    limits.major.push_back(limit->major);
    limits.minor.push_back(limit->minor);
    if (!method.empty()) limits.variance.push_back(std::pow(result.methods.at(method).uncertainty, 2));
  }
  Curve curve;
  for (const auto& [geometry, limits] : by_geometry) {
    curve.push_back({geometry, stats::mean(limits.major), stats::mean(limits.minor),
                     stats::standard_deviation(limits.major), stats::confidence_95(limits.major),
                     std::sqrt(stats::mean(limits.variance)), static_cast<int>(limits.major.size())});
  }
  std::ranges::stable_sort(curve, {}, &CurvePoint::minor);
  return curve;
}

}  // namespace

Curve limit_curve(const std::vector<SpecimenResult>& results, const std::string& method,
                  const std::string& reading) {
  return mean_by_geometry(results, method, [&](const SpecimenResult& result) -> std::optional<Limit> {
    const auto onset = result.methods.find(method);
    if (onset == result.methods.end() || onset->second.status != Status::necked) return std::nullopt;
    if (reading.empty()) return onset->second.limit;
    const auto found = onset->second.other_limits.find(reading);
    return found == onset->second.other_limits.end() ? std::nullopt : std::optional(found->second);
  });
}

std::optional<Limit> fracture_limit(const SpecimenResult& result) {
  if (!result.ending.cracked || result.answer().status != Status::no_neck) return std::nullopt;
  return limit_at(result.core_path, result.ending.last_valid_stage);
}

Curve fracture_points(const std::vector<SpecimenResult>& results) {
  return mean_by_geometry(results, "", fracture_limit);
}

double major_at(const Curve& curve, double minor) {
  if (curve.empty() || minor < curve.front().minor || minor > curve.back().minor) return NAN;
  const auto right = std::ranges::lower_bound(curve, minor, {}, &CurvePoint::minor);
  if (right == curve.begin()) return right->major;
  return std::lerp(right[-1].major, right->major, (minor - right[-1].minor) / (right->minor - right[-1].minor));
}

double keeler_brazier(double thickness_mm, double n, double minor) {
  constexpr double kMostN = 0.21;
  const double engineering = (23.3 + 14.13 * thickness_mm) * std::min(n, kMostN) / kMostN / 100;
  return minor < 0 ? std::log1p(engineering) - minor : std::log1p(engineering + 0.6 * std::expm1(minor));
}

}  // namespace neckline::forming
