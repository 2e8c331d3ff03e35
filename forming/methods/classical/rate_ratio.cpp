#include "forming/methods/classical/rate_ratio.h"

#include <algorithm>

#include "engine/base/text.h"
#include "forming/neck/flanks.h"
#include "stats/summary.h"

namespace neckline::forming {

Onset rate_ratio(const Specimen& specimen, double half_span) {
  if (!specimen.thickness_known) return Onset::invalid("it needs the thickness; give --thickness");
  const OnsetRule rule;
  const StrainPath beside =
      strain_path(specimen.fields, flank_weights(specimen, specimen.thickness_mm, specimen.pitch_mm()));
  if (std::isnan(beside.major.back()))
    return Onset::invalid("the measured field does not reach the sheet beside the neck");
  const StrainPath within = strain_path(specimen.fields, specimen.core.nodes);
  const std::vector<double>& clock = specimen.strain_clock;
  if (clock.back() - clock.front() < 2 * half_span)
    return Onset::no_neck("the sheet hardly strains during the recording");

  Onset onset{.window = text("{} of the neck's major strain either way", half_span)};
  std::vector<double> margins;
  for (int stage = 0; stage <= specimen.last(); ++stage) {
    const auto from = static_cast<int>(stats::index_reaching(clock, clock[stage] - half_span));
    const auto to = static_cast<int>(std::ceil(stats::index_reaching(clock, clock[stage] + half_span)));
    std::vector<double> core, flank;
    for (int i = std::min(from, std::max(stage - 1, 0)); i <= std::max(to, std::min(stage + 1, specimen.last()));
         i += 1 + (to - from) / 64) {
      core.push_back(within.thinning(i));
      flank.push_back(beside.thinning(i));
    }
    const double ratio = stats::fit_line(core, flank).slope;
    onset.series["stage"].push_back(stage);
    onset.series["ratio"].push_back(ratio);
    margins.push_back(-ratio);
  }
  const double start = final_run_start(margins, -rule.ratio);
  if (std::isnan(start)) {
    onset.status = Status::no_neck;
    onset.reason = text("at the end, the sheet beside the thinnest place still thins at {:.0f} % of its rate",
                        -100 * margins.back());
  } else if (start < 1) {
    onset.reason = "the neck is there from the first stages on";
  } else if (too_late_for_a_neck(specimen, start)) {
    onset.status = Status::no_neck;
    onset.reason = kTooLate;
  } else {
    onset.area = specimen.core.nodes;
    onset.settle(specimen.core_path, start);
  }
  return onset;
}

}  // namespace neckline::forming
