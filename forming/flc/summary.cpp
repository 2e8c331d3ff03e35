#include "forming/flc/summary.h"

#include <algorithm>

#include "forming/flc/smooth.h"

namespace neckline::forming {

CampaignSummary::CampaignSummary(const std::vector<SpecimenResult>& results, const Campaign& campaign,
                                 const std::optional<Reference>& reference)
    : method(certified_method(results.front(), default_method(results), campaign.settings)),
      tolerance_bound(ToleranceBound().changed_by(campaign.settings)),
      shows_flat_sheet(campaign.settings.flat_sheet == true) {
  const io::Settings& settings = campaign.settings;
  const std::vector<std::string> unevaluated = campaign.unevaluated();
  const SpecimenResult* sheet = first_evaluated(results);
  for (int step = -20; step <= 20 && settings.steel_n && sheet != nullptr && sheet->thickness_mm > 0; ++step)
    steel.push_back(
        {.major = keeler_brazier(sheet->thickness_mm, *settings.steel_n, step / 20.0), .minor = step / 20.0});
  for (const std::string& name : methods_in(results.front())) {
    CurveSet& set =
        sets.emplace_back(name, limit_curve(results, name), fracture_points(results, name), results, unevaluated);
    set.lower = lower_curve(set.points, tolerance_bound);
    const std::vector<std::string> late = without_whole_path(results, name);
    if (late.empty()) set.flat_sheet = whole_curve(results, name, Surface::flat);
    const bool all_late = late.size() > 1 && std::ssize(late) == specimens_in(set.points);
    add_notice(set.notices, Notice::no_flat_sheet, all_late ? std::vector<std::string>{"all specimens"} : late);
    if (settings.mid_surface == true && knows_mid_surface(results))
      set.mid_surface = whole_curve(results, name, Surface::mid);
    if (settings.smooth == true) set.smooth = smooth_curve(set.mid_surface.empty() ? set.points : set.mid_surface);
    if (settings.certificate.method.value_or(method) != method) set.notices.push_back({Notice::method_missing});
    if (settings.mid_surface == true && !knows_mid_surface(results))
      set.notices.push_back({Notice::no_mid_surface});
    if (!steel.empty() && !std::isnan(set.flc0()))
      set.notices.push_back({Notice::steel_estimate, "", set.flc0(), major_at(steel, 0)});
  }
  if (!reference) return;
  // The certified curve, or else the first that the reference has too.
  const auto is_shared = [&](const CurveSet& set) {
    return !set.points.empty() && reference->has_curve_by(set.method);
  };
  const auto shared = std::ranges::find_if(sets, is_shared);
  comparison =
      compare(is_shared(certified()) || shared == sets.end() || reference->has_curve_by("") ? *of(method) : *shared,
              sheet != nullptr ? *sheet : results.front(), *reference, settings.tolerance);
}

CurveSet CampaignSummary::certified() const {
  CurveSet set = *of(method);
  if (!shows_flat_sheet) set.flat_sheet.clear();
  return set;
}

const CurveSet* CampaignSummary::of(const std::string& name) const {
  const auto found = std::ranges::find(sets, name, &CurveSet::method);
  return found == sets.end() ? nullptr : &*found;
}

}  // namespace neckline::forming
