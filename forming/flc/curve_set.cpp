#include "forming/flc/curve_set.h"

#include <algorithm>

#include "forming/flc/gaps.h"

namespace neckline::forming {
namespace {

/// The failure of a specimen that has no limit by the curve's method: a neck by the default method, or a crack.
std::optional<Limit> failure_seen(const SpecimenResult& result) {
  const std::optional<Limit> limit = limit_by(result, result.default_method);
  return limit || !result.ending.cracked ? limit : limit_at(result.core_path, result.ending.last_valid_stage);
}

}  // namespace

CurveSet::CurveSet(std::string name, Curve limits, Curve cracks, const std::vector<SpecimenResult>& results,
                   const std::vector<std::string>& unevaluated)
    : method(std::move(name)),
      means(std::move(limits)),
      fractures(std::move(cracks)),
      points(whole_curve(means, fractures, results)),
      notices(notices_about(points, method, results, unevaluated)) {
  Curve witnesses;
  for (const SpecimenResult& result : results) {
    const std::optional<Limit> own = limit_by(result, method), limit = own ? own : failure_seen(result);
    if (!limit || result.fault == Fault::copy) continue;
    const CurvePoint point{result.entry.name, limit->major, limit->minor};
    const bool counts = own && result.left_out.empty();
    (counts ? counted : uncounted).push_back(point);
    // Methods always differ somewhat. So another method's limit shows a gap here only if it also lies below that
    // method's curve.
    const Curve others = own ? Curve() : whole_curve(results, result.default_method);
    if (!counts &&
        (others.empty() || std::ranges::count(gaps_in(others, {point}), Notice::neck_below, &Notice::kind) > 0))
      witnesses.push_back(point);
  }
  std::ranges::copy(gaps_in(points, witnesses), std::back_inserter(notices));
  std::ranges::stable_sort(notices, {}, &Notice::kind);
}

Notices CurveSet::gaps() const { return {notices.begin(), std::ranges::find_if_not(notices, &Notice::is_gap)}; }

}  // namespace neckline::forming
