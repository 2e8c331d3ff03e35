#include "forming/part/check.h"

#include <algorithm>
#include <numeric>

#include "engine/base/error.h"

namespace neckline::forming {

double CheckLimits::marginal_below() const {
  constexpr double kUsualShare = 0.2;
  return margin.value_or(kUsualShare * lowest_point(curve).major);
}

PartCheck::PartCheck(const Part& part, const CheckLimits& limits) {
  // This is about twice the bend that the biaxial start gives the path of a Nakajima test.
  constexpr double kFarFromStraight = 0.04;
  constexpr std::size_t kWorstPoints = 20;
  const double marginal = limits.marginal_below(), percent = limits.most_thinning.value_or(100);
  if (!(marginal >= 0 && marginal < 1)) throw UsageError("--margin is a true strain from 0 to 1, such as 0.05");
  if (!(percent >= 1 && percent <= 100)) throw UsageError("--max-thinning is in % of the thickness, from 1 to 100");
  const double most_thinning = -std::log1p(-percent / 100);

  points.reserve(part.points.size());
  for (const Part::Point& point : part.points) {
    const double margin = major_at_or_end(limits.curve, point.minor) - point.major;
    const bool thin = point.major + point.minor > most_thinning, is_bent = point.bend > kFarFromStraight;
    // The curve does not hold for a bent path, so it cannot show that such a point is safe.
    const Safety below = margin < marginal || is_bent ? Safety::marginal : Safety::safe;
    const Point& judged = points.emplace_back(
        Point{static_cast<float>(margin), thin || !(margin > 0) ? Safety::over : below,
              point.minor < limits.measured_from || point.minor > limits.measured_to, is_bent, thin});
    ++counts.at(static_cast<std::size_t>(judged.safety));
    beyond += judged.beyond ? 1 : 0;
    bent += judged.bent ? 1 : 0;
    too_thin += thin ? 1 : 0;
  }
  std::vector<int> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  worst.resize(std::min(kWorstPoints, all.size()));
  const auto rank = [&](int i) {
    return std::tuple(-static_cast<int>(points[i].safety), points[i].margin, part.points[i].id);
  };
  std::ranges::partial_sort_copy(all, worst, {}, rank, rank);
}

}  // namespace neckline::forming
