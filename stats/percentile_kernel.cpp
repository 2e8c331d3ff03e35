#include "stats/percentile_kernel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "engine/base/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stats/percentile_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neckline::stats::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

/// The wanted lanes first.
HWY_INLINE auto compressed(hn::Vec<decltype(kFloats)> values, hn::Mask<decltype(kFloats)> wanted) {
#if HWY_TARGET == HWY_AVX2
  // GCC copies Highway's own table to the stack at each call, which takes ten times as long as the rest.
  static constexpr auto kOrders = [] {
    std::array<std::array<int, kLanes>, 1U << kLanes> orders{};
    for (unsigned bits = 0; bits < orders.size(); ++bits) {
      for (unsigned left = bits, count = 0; left != 0; left &= left - 1)
        orders[bits][count++] = std::countr_zero(left);
    }
    return orders;
  }();
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(kFloats, wanted, bits.data());
  return hn::TableLookupLanes(values, hn::SetTableIndices(kFloats, kOrders[bits[0]].data()));
#else
  return hn::Compress(values, wanted);
#endif
}

enum class Side : std::uint8_t { below, up_to, above };

/// Moves to the front those that lie on that side of `pivot`, which no NaN does.
template <Side Wanted>
std::span<float> kept(std::span<float> values, float pivot) {
  const auto test = [](auto value, auto limit) HWY_ATTR {
    return Wanted == Side::below ? value < limit : (Wanted == Side::up_to ? value <= limit : value > limit);
  };
  std::size_t count = 0, i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    const auto some = hn::LoadU(kFloats, &values[i]);
    const auto wanted = test(some, hn::Set(kFloats, pivot));
    hn::StoreU(compressed(some, wanted), kFloats, &values[count]);
    count += hn::CountTrue(kFloats, wanted);
  }
  for (const float value : values.subspan(i)) {
    values[count] = value;
    count += test(value, pivot) ? 1 : 0;
  }
  return values.first(count);
}

/// How many lie below `pivot`, and how many not above it.
std::array<std::size_t, 2> ranks_of(float pivot, std::span<const float> values) {
  int below = 0, up_to = 0;
  for (const float value : values) {
    below += value < pivot ? 1 : 0;
    up_to += value <= pivot ? 1 : 0;
  }
  return {static_cast<std::size_t>(below), static_cast<std::size_t>(up_to)};
}

float select_percentile(std::span<float> values, double percent) {
  values = kept<Side::up_to>(values, INFINITY);
  if (values.empty()) return NAN;
  const double place = percent / 100 * static_cast<double>(values.size() - 1);
  auto rank = static_cast<std::size_t>(place);
  const bool last = rank + 1 == values.size();
  // The least of those that were dropped for being too high.
  float next = INFINITY;
  for (Random random(0);;) {
    std::array<float, 3> drawn{};
    for (float& value : drawn) value = values[(random.next() >> 32U) * values.size() >> 32U];
    const float pivot = std::max(std::min(drawn[0], drawn[1]), std::min(std::max(drawn[0], drawn[1]), drawn[2]));
    const auto [below, up_to] = ranks_of(pivot, values);
    if (rank < below) {
      next = pivot;
      values = kept<Side::below>(values, pivot);
      continue;
    }
    if (rank + 1 < up_to || (last && rank < up_to)) return pivot;
    values = kept<Side::above>(values, pivot);
    if (rank < up_to) {
      for (const float value : values) next = std::min(next, value);
      return std::lerp(pivot, next, static_cast<float>(place - std::floor(place)));
    }
    rank -= up_to;
  }
}

}  // namespace

}  // namespace neckline::stats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::stats {

PercentileKernel* percentile_kernel(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, select_percentile); }

}  // namespace neckline::stats
#endif
