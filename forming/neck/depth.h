#pragma once

// How deep the groove is at a limit. This needs no true onset, so it also compares methods on measured tests.

#include "forming/neck/neck.h"
#include "forming/neck/rule.h"

namespace neckline::forming {

/// By how much the core is thinner than the sheet beside it. NaN if that sheet is not in view.
struct NeckDepth {
  /// The depth as a percentage of that sheet's current thickness.
  double percent = NAN;
  double micrometres = NAN;
};

class DepthHistory {
 public:
  DepthHistory() = default;
  /// The sheet beside the core lies at the flanks' far end, but measured along the deformed surface.
  DepthHistory(const Fields& fields, const Neck& neck, double thickness_mm);

  /// At the moment when the core has this major strain; at the last stage if it never has.
  [[nodiscard]] NeckDepth at(double major) const;

  /// The core's major strain from which the neck is deeper than this. NaN if it never is.
  [[nodiscard]] double deeper_from(double percent = OnsetRule().depth_percent) const;
  /// The depth at each stage; empty if the sheet beside the core is never in view. A groove cannot get shallower,
  /// so this is the nearest series that never falls. That also removes most of the noise.
  [[nodiscard]] const std::vector<double>& percent() const { return percent_; }

 private:
  std::vector<double> monotone_major_, core_mm_, percent_;
};

}  // namespace neckline::forming
