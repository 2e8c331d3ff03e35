#pragma once

// The definition of the onset of local necking, in the spirit of Marciniak and Kuczynski. The simulated truth,
// `rate_ratio`, the question whether there is a neck, and the labels of `network` all take it from here.

#include <algorithm>
#include <cstdint>

namespace neckline::forming {

/// The onset is the earlier of two moments. From the first, the flanks thin at less than `ratio` of the core's
/// rate. They lie `near_mm` to `far_mm` (undeformed) to either side of the core's centre line. From the second, the
/// neck is more than `depth_percent` deep. The second matters on a full blank, where the flanks hold the next
/// groove and never slow down.
struct OnsetRule {
  double near_mm = 2, far_mm = 3, ratio = 1.0 / 3, depth_percent = 6;

  /// With the flanks `factor` times as far away.
  [[nodiscard]] constexpr OnsetRule widened(double factor) const {
    return {factor * near_mm, factor * far_mm, ratio, depth_percent};
  }
};

/// The criterion of the rule that was met first.
enum class Criterion : std::uint8_t { flanks, depth };
constexpr const char* name_of(Criterion criterion) { return criterion == Criterion::depth ? "depth" : "flanks"; }

/// Above 2 mm a neck is too wide for the usual distances, which then grow with the thickness.
constexpr double flank_scale(double thickness_mm) { return std::max(thickness_mm / OnsetRule().near_mm, 1.0); }
constexpr OnsetRule rule_for(double thickness_mm) { return OnsetRule().widened(flank_scale(thickness_mm)); }

/// A notch or a diffuse neck can meet the rule too. So a neck counts only if it continues to the crack, or until
/// the flanks almost stop: until they thin at less than this share of the core's rate.
inline constexpr double kRestingRatio = 0.1;

/// Stored with results and true onsets, since those of another rule mean something else. The first rule, a tenth at
/// 2 to 3 thicknesses, stored no number. The second had no limit on the depth.
inline constexpr int kRuleVersion = 3;

enum class TestEnd : std::uint8_t { cracked, stopped, still_running };

}  // namespace neckline::forming
