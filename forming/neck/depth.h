#pragma once

// How deep a groove the sheet has at a limit. It needs no truth, so it compares methods on measured tests too.

#include "forming/neck/neck.h"
#include "forming/neck/rule.h"

namespace neckline::forming {

/// By how much the core is thinner than the sheet beside it. NaN if that sheet is not in view.
struct NeckDepth {
  /// Of that sheet's present thickness.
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
  /// At each stage; empty if the sheet beside the core is never in view. A groove does not heal, so this is the
  /// nearest series that never falls, which also takes out most of the noise.
  [[nodiscard]] const std::vector<double>& percent() const { return percent_; }

 private:
  std::vector<double> monotone_major_, core_mm_, percent_;
};

}  // namespace neckline::forming
