#include "forming/flc/widths.h"

#include <algorithm>

#include "forming/flc/gaps.h"
#include "forming/specimen/specimen_names.h"

namespace neckline::forming {
namespace {

struct Shaft {
  double width_mm, ratio;
};
using Shafts = std::vector<Shaft>;

/// What is assumed of a branch that was not tested, on a punch of 100 mm. A shaft that reaches the lock bead
/// strains like a full blank, however wide that is.
constexpr Shaft kNarrowShaft{20, -0.35}, kFullBlank{160, 0.95};
constexpr double kLeastWidthStep = 3;

/// By ascending width. Empty unless the strain ratio grows with the width, which shows that the numbers are widths.
Shafts tested_shafts(const Curve& curve) {
  constexpr double kNearlyEquibiaxial = 0.7, kRatioScatter = 0.05;
  Shafts shafts;
  std::optional<Shaft> blank;
  for (const CurvePoint& point : curve) {
    const Shaft shaft{width_of(point.geometry), strain_ratio(point)};
    if (shaft.ratio > kNearlyEquibiaxial) {
      if (!blank || shaft.width_mm < blank->width_mm) blank = shaft;
    } else if (!std::isnan(shaft.width_mm)) {
      shafts.push_back(shaft);
    }
  }
  std::ranges::sort(shafts, {}, &Shaft::width_mm);
  if (blank && !shafts.empty()) {
    if (shafts.back().width_mm < kFullBlank.width_mm)
      blank->width_mm = std::fmin(blank->width_mm, kFullBlank.width_mm);
    if (!std::isnan(blank->width_mm)) shafts.push_back(*blank);
  }
  const auto out_of_order = [](const Shaft& narrower, const Shaft& wider) {
    return wider.width_mm <= narrower.width_mm || wider.ratio < narrower.ratio - kRatioScatter;
  };
  return std::ranges::adjacent_find(shafts, out_of_order) == shafts.end() ? shafts : Shafts();
}

/// The ratio grows ever faster with the width, and how much faster depends on the sheet. So this follows the
/// hyperbola through the two neighbours and the shaft before them, which unlike a parabola never turns back.
double width_for(double ratio, const Shafts& shafts) {
  constexpr double kLeastRatioStep = 0.02;
  const auto wider = std::ranges::find_if(shafts, [&](const Shaft& shaft) { return shaft.ratio > ratio; });
  if (wider == shafts.begin() || wider == shafts.end()) return NAN;
  const Shaft right = *wider, left = wider[-1];
  // The odds of the way from left to right: in ratio, and then in width.
  double odds = (ratio - left.ratio) / (right.ratio - ratio);
  if (wider - shafts.begin() > 1 && wider[-2].ratio < left.ratio - kLeastRatioStep) {
    const Shaft before = wider[-2];
    odds *= (right.ratio - before.ratio) / (left.ratio - before.ratio) * (left.width_mm - before.width_mm) /
            (right.width_mm - before.width_mm);
  }
  return std::lerp(left.width_mm, right.width_mm, odds / (1 + odds));
}

/// A specimen that failed in the wrong place gives no limit, but still shows the strain ratio of its width.
Curve with_misplaced_failures(Curve curve, const Records& records) {
  for (const SpecimenRecord& record : records) {
    const std::optional<Limit> limit = limit_by(record, record.default_method);
    if (limit && record.exclusion == Exclusion::off_the_apex && point_of(curve, record.geometry) == nullptr)
      add_point(curve, {.geometry = record.geometry,
                        .major = limit->major,
                        .minor = limit->minor,
                        .path_ratio = straight_part(record.core_path, limit->major).ratio});
  }
  return curve;
}

/// The width of the minimum, and one for a branch that has no point. In a sheet such as mild steel, only a few mm
/// of width are near the minimum, and the hyperbola tends to fall short of them. Then there is a second, wider one.
std::vector<double> widths_around_minimum(const Curve& curve, const Records& records) {
  constexpr double kAtTheMinimum = 0.05, kOnTheLeft = -0.25, kOnTheRight = 0.4;
  constexpr double kNearFrom = -0.05, kNearTo = 0.16, kNarrowRangeMm = 15;
  Shafts shafts = tested_shafts(with_misplaced_failures(curve, records));
  if (shafts.empty()) shafts = tested_shafts(curve);
  if (shafts.empty()) return {};
  const bool has_left = std::ranges::count(curve, -1, side_of_minimum) > 0,
             has_right = std::ranges::count(curve, 1, side_of_minimum) > 0;
  if (shafts.front().ratio > kOnTheLeft && !has_left &&
      shafts.front().width_mm > kNarrowShaft.width_mm + kLeastWidthStep)
    shafts.insert(shafts.begin(), kNarrowShaft);
  if (shafts.back().ratio < kOnTheRight && !has_right &&
      shafts.back().width_mm < kFullBlank.width_mm - kLeastWidthStep)
    shafts.push_back(kFullBlank);
  const double widest = width_for(kNearTo, shafts);
  return {width_for(kAtTheMinimum, shafts), widest - width_for(kNearFrom, shafts) < kNarrowRangeMm ? widest : NAN,
          has_left ? NAN : width_for(kOnTheLeft, shafts), has_right ? NAN : width_for(kOnTheRight, shafts)};
}

}  // namespace

std::vector<int> suggested_widths(const Curve& curve, const Notices& gaps, const Records& records) {
  std::vector<int> widths;
  const auto add = [&](double width) {
    const auto is_near = [&](int other) { return std::abs(other - width) < kLeastWidthStep; };
    if (!std::isnan(width) && std::ranges::none_of(widths, is_near))
      widths.push_back(static_cast<int>(std::lround(width)));
  };
  for (const Notice& gap : gaps) {
    if (gap.kind != Notice::neck_below) {
      std::ranges::for_each(widths_around_minimum(curve, records), add);
    } else if (const auto record = std::ranges::find(records, gap.names, &SpecimenRecord::name);
               record != records.end() && record->exclusion != Exclusion::unlike_path) {
      // The name of a specimen with an unlike path may not be its width.
      add(width_of(record->geometry));
    }
  }
  return widths;
}

}  // namespace neckline::forming
