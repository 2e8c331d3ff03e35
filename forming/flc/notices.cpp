#include "forming/flc/notices.h"

#include <algorithm>

#include "engine/base/text.h"

namespace neckline::forming {

std::vector<std::string> disagreeing_methods(const SpecimenResult& result) {
  std::vector<std::string> names;
  const Onset& answer = result.answer();
  for (const std::string& name : methods_in(result)) {
    const Onset& other = result.methods.at(name);
    const bool other_verdict =
        other.status != answer.status && other.status != Status::invalid && answer.status != Status::invalid;
    if (other_verdict || std::abs(other.limit.major - answer.limit.major) > other.uncertainty + answer.uncertainty)
      names.push_back(name);
  }
  return names;
}

std::vector<std::string> campaign_notices(const std::vector<SpecimenResult>& results) {
  constexpr int kLeastGeometries = 5, kLeastRepeats = 3;
  const std::string method = default_method(results);
  const Curve curve = limit_curve(results, method);
  std::vector<std::string> notices;
  if (std::ssize(curve) < kLeastGeometries)
    notices.push_back(text("the curve has necking limits for {} of the {} geometries that it should have",
                           curve.size(), kLeastGeometries));
  std::string few;
  for (const CurvePoint& point : curve) {
    if (point.specimens < kLeastRepeats) few += text("{}{}", few.empty() ? "" : ", ", point.geometry);
  }
  if (!few.empty()) notices.push_back(text("fewer than {} valid specimens necked for {}", kLeastRepeats, few));
  for (const CurvePoint& point : curve) {
    std::string others;
    for (const std::string& name : methods_in(results.front())) {
      const Curve rival = limit_curve(results, name);
      const auto same = std::ranges::find(rival, point.geometry, &CurvePoint::geometry);
      if (same != rival.end() && std::abs(same->major - point.major) > same->uncertainty + point.uncertainty)
        others += text("{}{} {:+.3f}", others.empty() ? "" : ", ", name, same->major - point.major);
    }
    if (!others.empty())
      notices.push_back(
          text("{}: differing from {} by more than their uncertainty: {}", point.geometry, method, others));
  }
  if (const std::optional<SteelCheck> check = steel_check(results); check && !std::isnan(check->found)) {
    notices.push_back(text("the limit in plane strain is {:.3f}; Keeler and Brazier's rule for steel gives {:.3f}",
                           check->found, check->expected));
  }
  return notices;
}

std::optional<SteelCheck> steel_check(const std::vector<SpecimenResult>& results) {
  for (const SpecimenResult& result : results) {
    const auto& n = result.settings.steel_n;
    if (!n || std::isnan(result.thickness_mm)) continue;
    return SteelCheck{result.thickness_mm, *n, keeler_brazier(result.thickness_mm, *n),
                      major_at(limit_curve(results, default_method(results)), 0)};
  }
  return std::nullopt;
}

}  // namespace neckline::forming
