#include "forming/neck/neck.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// Variance, in pitches², of the blur that central differences, usual facets and interpolation add up to.
constexpr double kBlurVariance = 0.6;

Image no_finer_than_reference(const Image& field, double pitch_mm) {
  return pitch_mm < kReferencePitchMm ? at_reference_resolution(field, pitch_mm) : field;
}

/// Empty if the core has too few nodes.
StrainPath path_of(const Neck& neck, const Fields& fields) {
  const double pitch_mm = fields.grid().pitch();
  if (std::ssize(neck.core.nodes) < core_node_count(pitch_mm)) return {};
  // The filter is symmetric, so it can act once on the core instead of on every field.
  Image weights = zero_where_measured(neck.final_increment);
  for (const int node : neck.core.nodes) weights[node] = 1;
  return strain_path(fields, at_reference_resolution(weights, pitch_mm));
}

/// `increment` spans the final stages, and `latest` their second half.
NeckCore fastest_core(const Image& increment, const Image& latest, const Image& thinning, double pitch_mm) {
  // A new neck may have become the fastest place only just now. The shorter span is noisier, so the neck must be
  // clearly faster there.
  constexpr double kClearlyFaster = 1.1;
  const NeckCore core = find_thinned_core(increment, thinning, pitch_mm),
                 young = find_thinned_core(latest, thinning, pitch_mm);
  return mean_over(latest, young.nodes) > kClearlyFaster * mean_over(latest, core.nodes) ? young : core;
}

/// A crack starts within the core, but may take its points only at one side of it.
Region surroundings_of(const Region& crack, const Image& like, double pitch_mm) {
  return with_surroundings(like, crack, static_cast<int>(std::ceil(std::sqrt(kCoreAreaMm2) / 2 / pitch_mm)));
}

}  // namespace

Image at_reference_resolution(const Image& field, double pitch_mm) {
  const double excess = kBlurVariance * (1 - std::pow(kReferencePitchMm / pitch_mm, 2));
  if (constexpr double kMostForThreeTaps = -0.3; excess < kMostForThreeTaps) return blur(field, std::sqrt(-excess));
  Image result = field;
  // This works on whole rows without branches, so that the compiler can vectorise it.
  const auto sharpen = [&, weight = static_cast<float>(excess / 2)](int first, int end, int step) {
    const float* __restrict from = field.values.data();
    float* __restrict to = result.values.data();
    for (int node = first; node < end; ++node) {
      const float bend = from[node - step] + from[node + step] - 2 * from[node];
      to[node] -= weight * (std::isnan(bend) ? 0 : bend);
    }
  };
  for (int y = 0; y < field.height; ++y) sharpen(y * field.width + 1, (y + 1) * field.width - 1, 1);
  sharpen(field.width, field.size() - field.width, field.width);
  return result;
}

Neck::Neck(const Fields& fields, const Region& crack) : final_increment(last_increment(fields)) {
  const double pitch_mm = fields.grid().pitch();
  const Image thinning = median_filter(fields.thinning_at(fields.last()));
  const Image increment = no_finer_than_reference(final_increment, pitch_mm),
              latest = no_finer_than_reference(last_increment(fields, kFinalThinning / 2), pitch_mm);
  core = fastest_core(increment, latest, thinning, pitch_mm);
  if (!crack.empty() && !lies_at(crack, *this, pitch_mm)) {
    Image near_crack = zero_where_measured(thinning);
    for (const int node : surroundings_of(crack, thinning, pitch_mm)) near_crack[node] = thinning[node];
    if (NeckCore cracking = fastest_core(increment, latest, near_crack, pitch_mm); !cracking.nodes.empty())
      core = std::move(cracking);
  }
  if (!core.nodes.empty()) core = along_its_groove(std::move(core), increment, thinning, pitch_mm);
  core_path = path_of(*this, fields);
}

Neck::Neck(const Fields& fields, Image increment, NeckCore given)
    : final_increment(std::move(increment)), core(std::move(given)), core_path(path_of(*this, fields)) {}

void Neck::require_found() const {
  if (found()) return;
  throw InputError(text(
      "its measured field is too small, or has too many holes, to hold a neck of {} mm². Check the unit of length",
      kCoreAreaMm2));
}

bool lies_at(const Region& crack, const Neck& neck, double pitch_mm) {
  const Region near = surroundings_of(crack, neck.final_increment, pitch_mm);
  const auto is_near = [&](int node) { return std::ranges::binary_search(near, node); };
  return 2 * std::ranges::count_if(neck.core.nodes, is_near) > std::ssize(neck.core.nodes);
}

double share_of_peak_thinning(const Fields& fields, const Neck& neck) {
  return neck.core_path.thinning(fields.last()) /
         stats::percentile(despeckled(fields.thinning_at(fields.last())).values, 100);
}

Neck Neck::moved_to(int seed, const Fields& fields) const {
  const double pitch_mm = fields.grid().pitch();
  return {fields, final_increment, core_from(seed, no_finer_than_reference(final_increment, pitch_mm), pitch_mm)};
}

}  // namespace neckline::forming
