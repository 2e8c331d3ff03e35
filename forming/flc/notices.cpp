#include "forming/flc/notices.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/flc/gaps.h"

namespace neckline::forming {
namespace {

/// The other methods date other events, and differ as a matter of course.
std::vector<std::string> disagreements(const std::vector<SpecimenResult>& results, const Curve& curve) {
  std::vector<std::string> found;
  for (const std::string& name : methods_in(results.front())) {
    if (!method_named(name).main) continue;
    for (const CurvePoint& rival : limit_curve(results, name)) {
      const CurvePoint* point = point_of(curve, rival.geometry);
      if (point != nullptr && std::abs(rival.major - point->major) > rival.uncertainty + point->uncertainty)
        found.push_back(text("{} {:+.3f} at {}", name, rival.major - point->major, rival.geometry));
    }
  }
  return found;
}

}  // namespace

bool has_doubtful_sections(const SpecimenResult& result) {
  return result.left_out.empty() && result.methods.contains(kIso) && !result.methods.at(kIso).doubts.empty();
}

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
  const std::string method = default_method(results);
  const Curve curve = limit_curve(results, method);
  const Gaps gaps(curve, tested_geometries(results));
  std::vector<std::string> notices;
  if (std::ssize(curve) < kLeastGeometries)
    notices.push_back(text("the curve has necking limits for {} of the {} geometries that it should have",
                           curve.size(), kLeastGeometries));
  if (!gaps.without_limit.empty())
    notices.push_back(text("there is no necking limit for {}", listed(gaps.without_limit)));
  if (!gaps.few_repeats.empty())
    notices.push_back(text("fewer than {} valid specimens necked for {}", kLeastRepeats, listed(gaps.few_repeats)));
  if (gaps.far_from_minimum) {
    notices.emplace_back("no point lies near plane strain, where the curve has its minimum");
  } else if (gaps.lowest_at_an_end) {
    notices.emplace_back("the lowest point is an end of the curve, so the minimum may be lower");
  }
  if (const std::vector<std::string> found = disagreements(results, curve); !found.empty())
    notices.push_back(text("differing from {} by more than their uncertainty: {}", method, listed(found)));
  if (const auto doubtful = std::ranges::count_if(results, has_doubtful_sections); doubtful > 0)
    notices.push_back(
        text("the sections of iso are doubtful in {} of the specimens; judge them in the report", doubtful));
  if (const SpecimenResult* any = first_evaluated(results);
      any != nullptr && any->settings.mid_surface && !knows_mid_surface(results))
    notices.emplace_back("there are no strains for the mid-surface, since the sheet's curvature is not known");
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
