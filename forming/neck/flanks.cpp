#include "forming/neck/flanks.h"

#include <algorithm>

#include "stats/summary.h"

namespace neckline::forming {
namespace {

double trust_in(double pitch_mm, double thickness_mm) {
  // The spacing beyond the reference's, added as blurs are and in thicknesses, at which half the trust is left.
  constexpr double kHalfTrust = 0.4;
  const double excess = std::max(pitch_mm * pitch_mm - kReferencePitchMm * kReferencePitchMm, 0.0);
  return 1 / (1 + excess / std::pow(kHalfTrust * thickness_mm, 2));
}

}  // namespace

Image flank_weights(const Neck& neck, double thickness_mm, double pitch_mm) {
  const Image& last = neck.final_increment;
  std::vector<Spot> spots =
      flank_spots(last, neck.core, pitch_mm, OnsetRule().near * thickness_mm, OnsetRule().far * thickness_mm);
  std::erase_if(spots, [&](Spot spot) { return std::isnan(sample(last, spot)); });
  Image weights = weights_at(last, spots);
  // Adds only its NaNs.
  add_scaled(weights, last, 0);
  return weights;
}

FlankHistory::FlankHistory(const Fields& fields, const Neck& neck, double thickness_mm)
    : clock_(stats::isotonic(neck.core_path.major)), trust_(trust_in(fields.grid().pitch(), thickness_mm)) {
  const double pitch_mm = fields.grid().pitch();
  const StrainPath beside =
      strain_path(fields, at_reference_resolution(flank_weights(neck, thickness_mm, pitch_mm), pitch_mm));
  for (int stage = 0; stage <= fields.last(); ++stage) {
    core_.push_back(neck.core_path.thinning(stage));
    flanks_.push_back(beside.thinning(stage));
  }
}

double FlankHistory::ratio(double from, double to) const {
  // Both rates are slopes by least squares over the same moments, so their divisor cancels.
  constexpr int kMoments = 16;
  from = std::max(from, clock_.front());
  to = std::min(to, clock_.back());
  double core = 0, flanks = 0;
  for (int moment = 0; moment < kMoments; ++moment) {
    const double share = moment / (kMoments - 1.0),
                 stage = stats::index_reaching(clock_, std::lerp(from, to, share));
    core += (share - 0.5) * stats::interpolate(core_, stage);
    flanks += (share - 0.5) * stats::interpolate(flanks_, stage);
  }
  return to > from && core > 0 ? flanks / core : NAN;
}

bool FlankHistory::outran_core(double from, double to) const {
  // A band adds about this much strain, and without bands the ratio stays near 1 or below.
  constexpr double kBandStrain = 0.01, kClearlyFaster = 1.5;
  for (int step = 0; from + step * kBandStrain / 2 < to; ++step) {
    const double start = from + step * kBandStrain / 2;
    if (start >= clock_.front() && ratio(start, start + kBandStrain) > kClearlyFaster) return true;
  }
  return false;
}

double FlankHistory::onset_near(double guess, double reach, double half_span) const {
  constexpr double kStep = 0.001;
  const double last = std::clamp(guess + reach, clock_.front(), clock_.back());
  const int steps = std::max(static_cast<int>((last - std::max(guess - reach, clock_.front())) / kStep), 0);
  double later = NAN;
  for (int step = 0; step <= steps; ++step) {
    const double now = last - step * kStep, here = ratio(now - half_span, now + half_span);
    if (std::isnan(here)) return NAN;
    if (here >= OnsetRule().ratio)
      return step == 0 ? now : now + kStep * (here - OnsetRule().ratio) / (here - later);
    later = here;
  }
  return last - steps * kStep;
}

}  // namespace neckline::forming
