#include "forming/flc/gaps.h"

#include <algorithm>

#include "forming/specimen/specimen_names.h"

namespace neckline::forming {
namespace {

/// The punch first bends the sheet both ways, which moves a Nakajima curve's minimum to the right of plane strain.
bool is_near_minimum(const CurvePoint& point) {
  constexpr double kLeastRatio = -0.05, kMostRatio = 0.3;
  return point.minor >= kLeastRatio * point.major && point.minor <= kMostRatio * point.major;
}

bool is_lowest_at_an_end(const Curve& curve) {
  return !curve.empty() && (&lowest_point(curve) == &curve.front() || &lowest_point(curve) == &curve.back());
}

}  // namespace

std::vector<std::string> tested_geometries(const std::vector<SpecimenResult>& results,
                                           const std::vector<std::string>& unevaluated) {
  std::vector<std::string> geometries;
  const auto add = [&](const std::string& geometry) {
    if (!geometry.empty() && std::ranges::count(geometries, geometry_key(geometry), geometry_key) == 0)
      geometries.push_back(geometry);
  };
  for (const SpecimenResult& result : results) add(result.entry.geometry);
  for (const std::string& name : unevaluated) {
    if (const NameReading reading = read_name(name); reading.has_repeat) add(reading.geometry);
  }
  return geometries;
}

Gaps::Gaps(const Curve& curve, const std::vector<std::string>& tested)
    : far_from_minimum(std::ranges::none_of(curve, is_near_minimum)), lowest_at_an_end(is_lowest_at_an_end(curve)) {
  for (const std::string& geometry : tested) {
    if (point_of(curve, geometry) == nullptr) without_limit.push_back(geometry);
  }
  for (const CurvePoint& point : curve) {
    if (point.specimens < kLeastRepeats) few_repeats.push_back(point.geometry);
  }
}

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + name;
  return list;
}

}  // namespace neckline::forming
