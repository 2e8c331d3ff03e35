#pragma once

// Whether a part stays below a forming limit curve.

#include "forming/flc/curve.h"
#include "forming/part/part.h"

namespace neckline::forming {

enum class Safety : std::uint8_t { safe, marginal, over };
inline constexpr auto kSafetyNames = std::to_array({"safe", "marginal", "over"});

struct CheckLimits {
  /// The curve is constant beyond its ends.
  Curve curve;
  /// The range of minor strain in which it was measured.
  double measured_from = 0, measured_to = 0;
  /// In true major strain: a point that is closer to the curve is marginal. A fifth of the curve's minimum unless
  /// given.
  std::optional<double> margin;
  /// In % of the initial thickness: a point that thins more is over.
  std::optional<double> most_thinning;

  [[nodiscard]] double marginal_below() const;
};

struct PartCheck {
  /// Throws `UsageError` for limits that make no sense.
  PartCheck(const Part& part, const CheckLimits& limits);

  struct Point {
    /// The curve's major strain at the point's minor strain, minus the point's major strain.
    float margin;
    Safety safety;
    /// Whether its minor strain lies outside the measured range, its path is far from straight, and it thins too
    /// much.
    bool beyond, bent, too_thin;
  };
  /// In the same order as the part's points.
  std::vector<Point> points;
  /// The worst few, the worst first.
  std::vector<int> worst;
  std::array<int, kSafetyNames.size()> counts{};
  int beyond = 0, bent = 0, too_thin = 0;

  [[nodiscard]] int count(Safety safety) const { return counts.at(static_cast<std::size_t>(safety)); }
};

}  // namespace neckline::forming
