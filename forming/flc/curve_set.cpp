#include "forming/flc/curve_set.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/flc/gaps.h"
#include "forming/flc/widths.h"

namespace neckline::forming {
namespace {

/// The failure of a specimen that has no limit by the curve's method: a neck by the default method, or a crack.
std::optional<Limit> failure_seen(const SpecimenRecord& record) {
  const std::optional<Limit> limit = limit_by(record, record.default_method);
  return limit ? limit : strain_at_crack(record);
}

/// The specimens that count, but whose strain path was recorded too late for the flat-sheet curve.
std::vector<std::string> without_whole_path(const Records& records, const std::string& method) {
  std::vector<std::string> names;
  for (const SpecimenRecord& record : records) {
    const std::optional<Limit> limit = limit_by(record, method);
    if (limit && record.counts() && !on_surface(Surface::flat, *limit, record)) names.push_back(record.name);
  }
  return names;
}

}  // namespace

CurveSet::CurveSet(const CampaignRecord& campaign, std::string name, Curve limits, Curve cracks)
    : method(std::move(name)),
      means(std::move(limits)),
      fractures(std::move(cracks)),
      points(whole_curve(means, fractures, campaign.specimens)),
      notices(notices_about(points, method, campaign)),
      lower(lower_curve(points, campaign.tolerance_bound)) {
  Curve witnesses;
  for (const SpecimenRecord& record : campaign.specimens) {
    const std::optional<Limit> own = limit_by(record, method), limit = own ? own : failure_seen(record);
    if (!limit || record.exclusion == Exclusion::copy) continue;
    const CurvePoint point{record.name, limit->major, limit->minor};
    const bool counts = own && record.counts();
    (counts ? counted : uncounted).push_back(point);
    // Methods always differ somewhat. So another method's limit shows a gap here only if it also lies below that
    // method's curve.
    const Curve others = own ? Curve() : whole_curve(campaign.specimens, record.default_method);
    if (!counts &&
        (others.empty() || std::ranges::count(gaps_in(others, {point}), Notice::neck_below, &Notice::kind) > 0))
      witnesses.push_back(point);
  }
  std::ranges::copy(gaps_in(points, witnesses), std::back_inserter(notices));
  std::ranges::stable_sort(notices, {}, &Notice::kind);
  next_widths = suggested_widths(points, gaps(), campaign.specimens);
  std::vector<std::string> widths(next_widths.size());
  std::ranges::transform(next_widths, widths.begin(), [](int width) { return text("{} mm", width); });
  add_notice(notices, Notice::widths_to_test, widths);
}

CurveSet::CurveSet(const CampaignRecord& campaign, const LimitChoice& choice)
    : CurveSet(campaign, choice.method, limit_curve(campaign.specimens, choice.method, choice.reading),
               choice.with_cracks ? fracture_points(campaign.specimens, choice.method) : Curve()) {
  const Records& records = campaign.specimens;
  const auto curve_on = [&](Surface surface) {
    const Curve curve =
        whole_curve(limit_curve(records, method, choice.reading, surface),
                    choice.with_cracks ? fracture_points(records, method, surface) : Curve(), records);
    return specimens_in(curve) == specimens_in(points) ? curve : Curve();
  };
  flat_sheet = curve_on(Surface::flat);
  mid_surface = curve_on(Surface::mid);

  const std::vector<std::string> late = without_whole_path(records, method);
  const bool all_late = late.size() > 1 && late.size() == counted.size();
  add_notice(notices, Notice::no_flat_sheet, all_late ? std::vector<std::string>{"all specimens"} : late);
  if (campaign.wanted_method != campaign.certified_method()) notices.push_back({Notice::method_missing});
  if (campaign.mid_surface && mid_surface.size() < points.size()) notices.push_back({Notice::no_mid_surface});
  if (const double estimate = keeler_brazier(campaign.sheet().thickness_mm, campaign.steel_n);
      !std::isnan(estimate + flc0()))
    notices.push_back({Notice::steel_estimate, "", flc0(), estimate});
  std::ranges::stable_sort(notices, {}, &Notice::kind);
}

Notices CurveSet::gaps() const { return {notices.begin(), std::ranges::find_if_not(notices, &Notice::is_gap)}; }

}  // namespace neckline::forming
