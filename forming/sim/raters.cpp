#include "forming/sim/raters.h"

#include <algorithm>

#include "engine/base/error.h"
#include "forming/sim/true_onset.h"

namespace neckline::forming {

double diffuse_onset_mm(const std::shared_ptr<const io::StageSource>& surface, double peak_force_mm) {
  const io::Recording& solved = surface->recording();
  double onset_mm = peak_force_mm;
  try {
    const TrueOnset at_rest = TruthFinder(surface).find({.near_mm = 10, .far_mm = 15, .ratio = kRestingRatio});
    if (at_rest.necked) onset_mm = std::min(onset_mm, at_rest.travel_mm);
  } catch (const NumericError&) {
    // That sheet had stopped thinning before the first stage that was kept.
    onset_mm = std::min(onset_mm, solved.travel_mm[1]);
  }
  return onset_mm;
}

io::StageMarks simulated_marks(const io::Recording& recording, int first_cracked, Random per_rater,
                               Random per_specimen) {
  // The standard deviations per rater and per specimen. People agree least on diffuse necking.
  constexpr std::array kScatterMm{0.4, 0.1};
  constexpr double kShareLateAtCrack = 0.1;
  const std::optional<TrueOnset> truth = stored_truth(recording);
  const auto diffuse = recording.simulation.find(kDiffuseTravel);
  const std::array onsets_mm{diffuse == recording.simulation.end() ? HUGE_VAL : diffuse->second,
                             truth && truth->necked ? truth->travel_mm : HUGE_VAL};
  io::StageMarks marks;
  if (first_cracked < recording.stages)
    marks.first[2] =
        std::min(first_cracked + (per_specimen.chance(kShareLateAtCrack) ? 1 : 0), recording.stages - 1);
  for (int mark = 1; mark >= 0; --mark) {
    const double seen_mm = onsets_mm[mark] + kScatterMm[mark] * (per_rater.normal() + per_specimen.normal());
    const auto stage =
        static_cast<int>(std::ranges::lower_bound(recording.travel_mm, seen_mm) - recording.travel_mm.begin());
    marks.first[mark] = std::min(stage < first_cracked ? stage : io::StageMarks::kNever, marks.first[mark + 1]);
  }
  return marks;
}

}  // namespace neckline::forming
