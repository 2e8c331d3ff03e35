#include "forming/neck/flanks.h"

#include <algorithm>

#include "forming/field/thresholds.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

bool mostly_measured(const StrainField& field, const Image& weights, double whole) {
  double disturbed = 0;
  for (const int node : field.disturbed) disturbed += std::fmax(weights[node], 0);
  return disturbed <= kLostShare * whole;
}

/// Strains on the rim of a field are extrapolated from within, which carries the core's rate out to a flank that
/// lies there.
bool reaches_beyond(const Fields& fields, const Neck& neck, const OnsetRule& rule, int side) {
  const double beyond_mm = rule.far_mm + 1.25 * kReferencePitchMm;
  const std::vector<Spot> spots = flank_spots(neck, {beyond_mm, beyond_mm}, fields.grid().pitch(), side);
  const Fields::Field first = fields.filled(0);
  return 2 * std::ranges::count_if(spots, [&](Spot spot) { return !std::isnan(sample(first->major, spot)); }) >
         std::ssize(spots);
}

}  // namespace

int moments_within(const std::vector<double>& monotone_major, double from, double to, int least) {
  constexpr int kMostMoments = 64;
  const double stages = stats::index_reaching(monotone_major, to) - stats::index_reaching(monotone_major, from);
  return std::clamp(static_cast<int>(std::ceil(1.5 * std::fmax(stages, 0))), least, kMostMoments);
}

std::vector<Spot> flank_spots(const Neck& neck, const OnsetRule& rule, double pitch_mm, int side) {
  constexpr int kDistances = 5;
  std::vector<Spot> spots;
  for (const int node : neck.core.nodes) {
    for (int step = 0; step < kDistances; ++step) {
      const double distance = std::lerp(rule.near_mm, rule.far_mm, step / (kDistances - 1.0)) / pitch_mm;
      spots.push_back(neck.core.beside(neck.core.along(neck.final_increment.spot(node)), side * distance));
    }
  }
  return spots;
}

FlankHistory::FlankHistory(const Fields& fields, const Neck& neck, const OnsetRule& rule)
    : monotone_major_(stats::isotonic(neck.core_path.major)), onset_ratio_(rule.ratio) {
  const double pitch_mm = fields.grid().pitch();
  Image weights = zero_where_measured(neck.final_increment), in_core = weights;
  for (const int node : neck.core.nodes) in_core[node] = 1;
  double flank_places = 0;
  for (const int side : {-1, 1}) {
    std::vector<Spot> spots = flank_spots(neck, rule, pitch_mm, side);
    const std::size_t whole = spots.size();
    // Only places that are measured to the end count. One that drops out would look like a change of strain.
    std::erase_if(spots, [&](Spot spot) { return std::isnan(sample(neck.final_increment, spot)); });
    flank_places += static_cast<double>(spots.size());
    sides_in_view_ += 2 * spots.size() > whole && reaches_beyond(fields, neck, rule, side) ? 1 : 0;
    add_scaled(weights, weights_at(neck.final_increment, spots), 1);
  }
  const StrainPath beside = strain_path(fields, at_reference_resolution(weights, pitch_mm));
  for (int stage = 0; stage <= fields.last(); ++stage) {
    core_.push_back(neck.core_path.thinning(stage));
    flanks_.push_back(beside.thinning(stage));
    const Fields::Field field = fields.filled(stage);
    const bool seen = mostly_measured(*field, weights, flank_places) &&
                      mostly_measured(*field, in_core, static_cast<double>(neck.core.nodes.size()));
    if (seen || stage == 0 || stage == fields.last()) sightings_.push_back(monotone_major_[stage]);
  }
}

double FlankHistory::ratio(double from, double to) const {
  // Both rates are slopes by least squares over the same moments, so their divisor cancels.
  from = std::max(from, monotone_major_.front());
  to = std::min(to, monotone_major_.back());
  const int moments = moments_within(monotone_major_, from, to, 16);
  double core = 0, flanks = 0;
  for (int moment = 0; moment < moments; ++moment) {
    const double share = moment / (moments - 1.0),
                 stage = stats::index_reaching(monotone_major_, std::lerp(from, to, share));
    core += (share - 0.5) * stats::interpolate(core_, stage);
    flanks += (share - 0.5) * stats::interpolate(flanks_, stage);
  }
  return to > from && core > 0 ? flanks / core : NAN;
}

double FlankHistory::widest_gap(double from, double to) const {
  double widest = 0;
  for (std::size_t i = 1; i < sightings_.size(); ++i) {
    if (sightings_[i] > from && sightings_[i - 1] < to)
      widest = std::max(widest, sightings_[i] - sightings_[i - 1]);
  }
  return widest;
}

bool FlankHistory::outran_core(double from, double to) const {
  // A band adds about this much strain, and without bands the ratio stays near 1 or below.
  constexpr double kBandStrain = 0.01, kClearlyFaster = 1.5;
  for (int step = 0; from + step * kBandStrain / 2 < to; ++step) {
    const double start = from + step * kBandStrain / 2;
    if (start >= monotone_major_.front() && ratio(start, start + kBandStrain) > kClearlyFaster) return true;
  }
  return false;
}

Crossing FlankHistory::crossing(double half_span) const {
  constexpr double kStep = 0.001;
  Crossing crossing{.final_ratio = ratio(monotone_major_.back() - half_span, monotone_major_.back())};
  double later = crossing.final_ratio;
  for (int step = 0; monotone_major_.back() - step * kStep >= monotone_major_.front(); ++step) {
    const double now = monotone_major_.back() - step * kStep, here = ratio(now - half_span, now + half_span);
    if (!(here < onset_ratio_)) {
      if (step > 0 && here > later) crossing.onset = now + kStep * (here - onset_ratio_) / (here - later);
      break;
    }
    crossing.onset = now;
    if (here < kRestingRatio) crossing.rest = now;
    later = here;
  }
  return crossing;
}

}  // namespace neckline::forming
