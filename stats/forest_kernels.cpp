#include "stats/forest_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stats/forest_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neckline::stats::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kSideBySide> kFloats;
constexpr hn::RebindToSigned<std::remove_const_t<decltype(kFloats)>> kInts;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
using Floats = decltype(hn::Zero(kFloats));

void find_bins(std::span<const float> edges, std::span<const float> values, int* bins) {
  for (std::size_t i = 0; i < values.size(); i += kLanes) {
    const Floats some = hn::LoadU(kFloats, &values[i]);
    auto below = hn::Zero(kInts);
    for (const float edge : edges)
      below =
          hn::IfThenElse(hn::RebindMask(kInts, hn::Set(kFloats, edge) < some), below + hn::Set(kInts, 1), below);
    hn::StoreU(below, kInts, bins + i);
  }
}

/// Neighbouring rows mostly fall into the same cell, and each sum would wait for the last. So several features are
/// counted at a time, from both halves of the draws. The last feature fills up their number.
std::size_t count_cells(std::span<const Cell* const> features, std::span<const Draw> draws, CountTable& table) {
  constexpr std::size_t kTogether = 4;
  const std::size_t half = draws.size() / 2;
  std::size_t first = 0;
  for (; first < features.size(); first += kTogether) {
    std::array<const Cell*, kTogether> cells{};
    for (std::size_t i = 0; i < kTogether; ++i) cells[i] = features[std::min(first + i, features.size() - 1)];
    const auto count = [&, lanes = &table[first]](const Draw draw) {
      for (std::size_t i = 0; i < kTogether; ++i)
        lanes[std::size_t{cells[i][draw.row]} * kSideBySide + i] += draw.times;
    };
    for (std::size_t i = 0; i < half; ++i) {
      count(draws[i]);
      count(draws[half + i]);
    }
    if (2 * half < draws.size()) count(draws.back());
  }
  return first;
}

HWY_INLINE Floats sum_of(const std::array<Floats, kClasses>& terms) {
  return (terms[0] + terms[1]) + (terms[2] + terms[3]);
}

Cut best_cut(std::span<const Cell* const> features, std::span<const Draw> draws, const Shares& counts, int leaf,
             CountTable& table) {
  const std::size_t lanes = count_cells(features, draws, table);
  std::array<Floats, kClasses> all;
  for (int i = 0; i < kClasses; ++i) all[i] = hn::Set(kFloats, counts[i]);
  const Floats least = hn::Set(kFloats, static_cast<float>(leaf));
  Cut cut;
  for (std::size_t first = 0; first < lanes; first += kLanes) {
    std::array<Floats, kClasses> left, parts, best_left;
    left.fill(hn::Zero(kFloats));
    best_left = left;
    Floats best = hn::Zero(kFloats);
    auto best_bin = hn::Zero(kInts);
    for (int bin = 0; bin < kBins; ++bin) {
      for (int i = 0; i < kClasses; ++i) {
        int* count = &table[(bin * kClasses + i) * kSideBySide + first];
        left[i] += hn::ConvertTo(kFloats, hn::LoadU(kInts, count));
        hn::StoreU(hn::Zero(kInts), kInts, count);
      }
      const Floats left_size = sum_of(left), right_size = sum_of(all) - left_size;
      for (int i = 0; i < kClasses; ++i)
        parts[i] = left[i] * left[i] * right_size + (all[i] - left[i]) * (all[i] - left[i]) * left_size;
      const Floats purity =
          hn::IfThenElseZero(hn::Min(left_size, right_size) >= least, sum_of(parts) / (left_size * right_size));
      best_bin = hn::IfThenElse(hn::RebindMask(kInts, purity > best), hn::Set(kInts, bin), best_bin);
      for (int i = 0; i < kClasses; ++i) best_left[i] = hn::IfThenElse(purity > best, left[i], best_left[i]);
      best = hn::Max(best, purity);
    }
    const Floats highest = hn::MaxOfLanes(kFloats, best);
    if (!(hn::GetLane(highest) > cut.purity)) continue;
    const auto lane = static_cast<std::size_t>(hn::FindFirstTrue(kFloats, best == highest));
    cut = {hn::GetLane(highest), static_cast<int>(first + lane), hn::ExtractLane(best_bin, lane)};
    for (int i = 0; i < kClasses; ++i) cut.left[i] = hn::ExtractLane(best_left[i], lane);
  }
  return cut;
}

ForestKernels kernels_of_forest() { return {find_bins, best_cut}; }

}  // namespace

}  // namespace neckline::stats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::stats {

ForestKernels forest_kernels(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, kernels_of_forest)(); }

}  // namespace neckline::stats
#endif
