#include "forming/methods/network/sight.h"

#include <algorithm>
#include <utility>

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// A step of major strain is false if it is this large, and this many times both the highest steps before it and
/// the rest of the sheet's.
constexpr float kFalseStep = 0.08F, kFalseStepFactor = 4;
/// Unseen, a neck may speed up to this many times the highest step.
constexpr float kUnseenFactor = 3;
/// Smaller patches are the points that any correlation drops, and are filled in.
constexpr double kLeastBlindMm2 = 1.2, kLeastBlindNodes = 6;
constexpr double kBesideCoreMm = 2, kAroundCoreMm = 10;
/// A span tells once the core would have gained this much in it. The sheet rests if it gains under this share of
/// that.
constexpr double kTellingGain = 0.01, kRestingShare = 0.1;

/// Nodes this many rings apart share points in their fits.
constexpr int kSharedRings = 2;

/// Of the tenth of the visible sheet around the core that was thinning fastest. NaN if too little is visible.
double growth_around(const Image& growth, const Neck& neck, double pitch_mm) {
  constexpr std::size_t kLeastNodes = 10;
  const Image rate = blur(neck.final_increment, 1);
  Region nodes = disc(growth, neck.core.centre, kAroundCoreMm / pitch_mm);
  std::erase_if(nodes, [&](int node) { return std::isnan(rate[node]); });
  if (nodes.size() < kLeastNodes) return NAN;
  std::ranges::stable_sort(nodes, std::greater<>(), [&](int node) { return rate[node]; });
  std::vector<float> fastest(std::max(nodes.size() / 10, kLeastNodes));
  for (std::size_t i = 0; i < fastest.size(); ++i) fastest[i] = growth[nodes[i]];
  return stats::median(std::move(fastest));
}

}  // namespace

Sight::Sight(const StrainField& undeformed, double pitch_mm)
    : pitch_mm_(pitch_mm),
      on_sheet_(zero_where_measured(undeformed.major)),
      inside_(without_rim(on_sheet_)),
      believed_(on_sheet_),
      allowance_(on_sheet_),
      last_measured_(on_sheet_) {}

void Sight::find_jumps(const Image& major) {
  const Image step = median_filter(major - believed_);
  const float usual = std::fmax(stats::median(step.values), 0.0F);
  const float recent = std::max(peak_steps_[0], peak_steps_[1]);
  // The first step may span most of the test.
  const float limit = strained_ ? std::max(kFalseStep, kFalseStepFactor * std::max(recent, usual)) : HUGE_VALF;
  constexpr float kLeastStrain = 0.005F;
  strained_ = strained_ || stats::percentile(major.values, 90) > kLeastStrain;

  Region jumped;
  for (int node = 0; node < major.size(); ++node) {
    // Once false, a node answers for itself: the median would wear a patch away from its edges.
    const bool stays_false =
        std::ranges::binary_search(jumped_, node) && major[node] - believed_[node] > kFalseStep / 2;
    if (stays_false || step[node] + inside_[node] > limit) jumped.push_back(node);
  }
  Image sound = step - inside_;
  for (const int node : with_surroundings(major, jumped, kSharedRings)) sound[node] = NAN;
  if (const int peak = highest_pixel(sound); peak >= 0) peak_steps_ = {peak_steps_[1], std::max(sound[peak], 0.0F)};
  for (int node = 0; node < major.size(); ++node) {
    if (std::isnan(major[node])) {
      believed_[node] += allowance_[node];
    } else if (std::ranges::binary_search(jumped, node)) {
      // It keeps its error, unless it jumps again.
      const float own_step = major[node] - last_measured_[node];
      believed_[node] += std::abs(own_step) < kFalseStep / 4 ? own_step : usual;
    } else {
      believed_[node] = major[node];
      allowance_[node] = kUnseenFactor * peak_steps_[1];
    }
  }
  last_measured_ = major;
  jumped_ = std::move(jumped);
}

void Sight::screen(StrainField& field) {
  find_jumps(field.major);
  field.lose(with_surroundings(field.major, jumped_, kSharedRings));
  find_holes(field);
}

void Sight::find_holes(const StrainField& field) {
  const Region before = std::exchange(in_holes_, {});
  in_inner_holes_.clear();
  const double least_nodes = std::max(kLeastBlindNodes, kLeastBlindMm2 / (pitch_mm_ * pitch_mm_));
  Image missing(on_sheet_.width, on_sheet_.height, 0);
  for (int node = 0; node < missing.size(); ++node)
    missing[node] = std::isnan(field.major[node]) && !std::isnan(on_sheet_[node]) ? 1 : 0;
  for (const Region& hole : parts_above(missing, 1)) {
    if (static_cast<double>(hole.size()) < least_nodes) break;
    in_holes_.insert(in_holes_.end(), hole.begin(), hole.end());
    if (std::ranges::none_of(hole, [&](int node) { return std::isnan(inside_[node]); }))
      in_inner_holes_.insert(in_inner_holes_.end(), hole.begin(), hole.end());
  }
  std::ranges::sort(in_holes_);
  newly_in_holes_.clear();
  std::ranges::set_difference(in_holes_, before, std::back_inserter(newly_in_holes_));
}

bool Sight::hides(const NeckCore& core) const {
  const auto is_lost = [&](int node) { return std::ranges::binary_search(in_holes_, node); };
  const auto is_beside = [&](int node) {
    const Spot spot = on_sheet_.spot(node);
    return std::hypot(spot.x - core.centre.x, spot.y - core.centre.y) * pitch_mm_ < kBesideCoreMm;
  };
  return 3 * std::ranges::count_if(core.nodes, is_lost) > std::ssize(core.nodes) ||
         std::ranges::any_of(in_inner_holes_, is_beside);
}

bool Sight::opens_where_thin(const Image& thinning, double least) const {
  const auto thin = std::ranges::count_if(newly_in_holes_, [&](int node) { return thinning[node] > least; });
  return static_cast<double>(thin) >= kLeastBlindNodes;
}

Image Sight::clear_of_holes(Image image) const {
  const int rings = static_cast<int>(std::ceil(kBesideCoreMm / pitch_mm_));
  for (const int node : with_surroundings(image, in_holes_, rings)) image[node] = NAN;
  return image;
}

void CrackVigil::observe(const Image& major, const Neck& neck, double pitch_mm) {
  const double expected = pace_ * ++stages_, growth = growth_around(major - before_, neck, pitch_mm);
  if (std::isnan(growth) || !(std::fmax(expected, growth) >= kTellingGain)) return;
  rests_ = growth < kRestingShare * expected ? rests_ + 1 : 0;
  if (spans_++ > 0) strained_on_ += growth;
  before_ = major;
  stages_ = 0;
}

}  // namespace neckline::forming
