#include "forming/methods/classical/rate_rise.h"

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "forming/methods/history_verdict.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The rate has risen to `factor` times its value at `before_mm` of travel before the end.
struct Rise {
  double factor, before_mm;
};
constexpr Rise kSuddenRise{1.7, 3}, kGradualRise{4, 10};
/// Of the highest rate.
constexpr double kShareOfHighestRate = 0.35;
/// A neck turns a path towards plane strain. That shows only if the ratio of the minor to the major rate was below
/// the first value. The path has turned when the second share of its lowest ratio is left.
constexpr double kDrawnRatio = -0.15, kTurnedShare = 0.6;
/// Of the gradual onset. On a flat punch or between grips, the diffuse neck alone gives a sudden rise.
constexpr double kEarliestShare = 0.8;
/// The punch travel of a usual test, from `kStartedStrain` to its end.
constexpr double kUsualTravelMm = 27;
/// mm/s. The slowest usual punch.
constexpr double kSlowPunch = 1;

/// The rate of major strain per mm, and the ratio of the minor to the major rate, at even steps of major strain.
struct Course {
  Course(const std::vector<double>& monotone_major, const std::vector<double>& travel_mm,
         const std::vector<double>& minor) {
    constexpr double kStep = 0.002, kRatioHalfSpanShare = 0.1, kLeastRatioHalfSpan = 0.02;
    const double end = monotone_major.back(), start = std::max(monotone_major.front(), kStartedStrain);
    const auto slope = [&](const std::vector<double>& values, double now, double half_span) {
      const double from = std::max(now - half_span, monotone_major.front()), to = std::min(now + half_span, end);
      const int moments = moments_within(monotone_major, from, to, 16);
      std::vector<double> x, y;
      for (int moment = 0; moment < moments; ++moment) {
        x.push_back(std::lerp(from, to, moment / (moments - 1.0)));
        y.push_back(stats::interpolate(values, stats::index_reaching(monotone_major, x.back())));
      }
      return stats::fit_line(x, y).slope;
    };
    for (int steps = static_cast<int>((end - start) / kStep); steps >= 0; --steps) {
      const double now = major.emplace_back(end - steps * kStep);
      rate.push_back(1 / slope(travel_mm, now, kRatioHalfSpan));
      ratio.push_back(slope(minor, now, std::max(kLeastRatioHalfSpan, kRatioHalfSpanShare * now)));
    }
    // The rate may fall again as the press stops, or as the crack begins.
    rate.erase(std::ranges::max_element(rate) + 1, rate.end());
  }

  /// The major strain from which `values` stay at or above `level`. Where they end, if that is below it.
  [[nodiscard]] double staying_above(const std::vector<double>& values, double level) const {
    const double index = final_run_start(values, level);
    return std::isnan(index) ? major[values.size() - 1] : stats::interpolate(major, index);
  }

  std::vector<double> major, rate, ratio;
};

/// The shorter of two estimates, since that looks further back, and so gives the lower limit.
std::vector<double> usual_travel(const Timeline& timeline) {
  std::vector<double> travel_mm = timeline.time_axis();
  const double mm_per_unit =
      std::min(kUsualTravelMm / straining_time(timeline), timeline.time_s.empty() ? HUGE_VAL : kSlowPunch);
  for (double& mm : travel_mm) mm *= mm_per_unit;
  return travel_mm;
}

}  // namespace

Onset rate_rise(const Timeline& timeline, const StrainPath& path, double window_scale) {
  const std::vector<double>& monotone_major = timeline.monotone_major;
  const bool measured = !timeline.travel.mm.empty();
  if (!(monotone_major.back() > std::max(monotone_major.front(), kStartedStrain) + kRatioHalfSpan))
    return Onset::no_neck("the point hardly strains during the recording");
  if (!measured && monotone_major.front() > kStartedStrain) {
    return Onset::invalid(
        text("it begins at a major strain of {:.2f}; export the whole test, or give --punch-speed",
             monotone_major.front()));
  }
  const std::vector<double> travel_mm = measured ? timeline.travel.mm : usual_travel(timeline);
  if (const double mm = travel_mm.back() - travel_mm.front(); mm < kWindowMm)
    return Onset::invalid(text("it covers about {:.1f} mm of punch travel, and {} mm are needed{}", mm, kWindowMm,
                               measured ? "" : "; give --punch-speed"));

  const Course course(monotone_major, travel_mm, path.minor);
  const auto risen = [&](const Rise& rise) {
    const double stage = stats::index_reaching(travel_mm, travel_mm.back() - window_scale * rise.before_mm);
    const double then = stats::index_reaching(course.major, stats::interpolate(monotone_major, stage));
    return course.staying_above(course.rate, rise.factor * stats::interpolate(course.rate, then));
  };
  // A ductile sheet necks over a long travel, and its rate has no bend. Each of these signs scatters widely there.
  const double lowest_ratio = std::ranges::min(course.ratio), turned_ratio = kTurnedShare * lowest_ratio;
  // An inclined neck keeps its path up to the crack.
  const bool turns = lowest_ratio < kDrawnRatio && course.ratio.back() >= turned_ratio;
  const double gradual = stats::mean(
      std::array{risen(kGradualRise), course.staying_above(course.rate, kShareOfHighestRate * course.rate.back()),
                 turns ? course.staying_above(course.ratio, turned_ratio) : NAN});
  const double limit = std::clamp(risen(kSuddenRise), kEarliestShare * gradual, gradual);

  Onset onset{.window = measured ? text("the punch travel was taken from {}", timeline.travel.source)
                                 : "the punch travel was estimated; --punch-speed gives a better limit"};
  for (const double major : std::span(course.major).first(course.rate.size()))
    onset.series["stage"].push_back(stats::index_reaching(monotone_major, major));
  onset.series["major_rate"] = course.rate;
  onset.settle(path, stats::index_reaching(monotone_major, limit));
  return onset;
}

}  // namespace neckline::forming
