// What the solvers' kernels share. They include this once per instruction set, so its guard toggles.
#if defined(NECKLINE_METAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef NECKLINE_METAL_INL_H
#undef NECKLINE_METAL_INL_H
#else
#define NECKLINE_METAL_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "forming/sim/hardening.h"

HWY_BEFORE_NAMESPACE();
namespace neckline::forming::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::ScalableTag<float> kTag;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kTag));
using V = hn::Vec<hn::ScalableTag<float>>;

/// Share of its velocity that a node loses per step.
inline constexpr float kDamping = 2e-4F;

HWY_INLINE V all(double value) { return hn::Set(kTag, static_cast<float>(value)); }
HWY_INLINE V load(const Values& values, int at) { return hn::LoadU(kTag, values.data() + at); }
HWY_INLINE void store(V value, Values& values, int at) { hn::StoreU(value, kTag, values.data() + at); }

/// One Newton step on the processor's estimate: as exact as a division here, and several times faster.
HWY_INLINE V inverse_root(V value) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  const V guess = hn::ApproximateReciprocalSqrt(value);
  return guess * (all(1.5) - all(0.5) * value * guess * guess);
#else
  return all(1) / hn::Sqrt(value);
#endif
}

struct V3 {
  V x, y, z;
};
HWY_INLINE V3 operator+(const V3& a, const V3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE V3 operator-(const V3& a, const V3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 scaled(const V3& a, V s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE V dot(const V3& a, const V3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE V3 zero3() { return {all(0), all(0), all(0)}; }
HWY_INLINE V3 load(const Vectors& values, int at) {
  return {load(values[0], at), load(values[1], at), load(values[2], at)};
}
HWY_INLINE void store(const V3& value, Vectors& values, int at) {
  store(value.x, values[0], at);
  store(value.y, values[1], at);
  store(value.z, values[2], at);
}

/// A step changes only the last digits of a position, so `lost_digits` keeps what rounding drops.
HWY_INLINE void advance(Vectors& positions, Vectors& lost_digits, int node, const V3& velocity) {
  const V3 position = load(positions, node), step = velocity + load(lost_digits, node), moved = position + step;
  store(step - (moved - position), lost_digits, node);
  store(moved, positions, node);
}

/// Equivalent plastic strain and its recent rate in 1/s, at the points from `at` on.
struct PlasticState {
  Values &strain, &rate;
  int at;
};

/// The plastic strain of one cutting-plane return from the equivalent stress `trial`, which falls by `stiffness`
/// per unit of it. One is enough: a step's strain is a hundredth of the yield strain, and the next step corrects
/// what is left. The flow stress is multiplied by `factor`.
HWY_INLINE V plastic_step(const Hardening& law, const PlasticState& state, V trial, V stiffness, V factor,
                          float step_seconds) {
  // Below this rate, in 1/s, it no longer strengthens the sheet.
  constexpr float kQuietRate = 1e-3F;
  // Weight of the newest step in the rate, which would otherwise follow elastic ringing.
  constexpr float kRateFilter = 0.02F;
  const V old_strain = load(state.strain, state.at);
  const V strain = old_strain + all(law.offset);
  const V faded_rate = load(state.rate, state.at) * all(1 - kRateFilter);
  const V rate = faded_rate + all(kQuietRate);
  const V by_rate = all(law.m) * hn::Log(kTag, rate * all(1 / kQuietRate));
  V yield = factor * all(law.strength) * hn::Exp(kTag, all(law.n) * hn::Log(kTag, strain) + by_rate);
  // The yield stress's slope over strain, times strain.
  V slope = all(law.n) * yield;
  if (law.ceiling > 0) {
    // The exponential to second order is enough for `by_rate`, which stays under a half.
    const V scale = factor * (all(1) + by_rate * (all(1) + all(0.5) * by_rate));
    const V left = all(law.reserve) * hn::Exp(kTag, all(-law.decay) * old_strain);
    yield = yield + scale * (all(law.ceiling) - left);
    slope = slope + scale * all(law.decay) * left * strain;
  }
  const V rate_gain = all(kRateFilter / step_seconds);
  // Hardening is slope / strain + yield * m * rate_gain / rate; multiplying through leaves one division.
  const V common = strain * rate;
  const V hardening = slope * rate + yield * all(law.m) * rate_gain * strain;
  const V plastic = hn::Max(trial - yield, all(0)) * common / (stiffness * common + hardening);
  store(old_strain + plastic, state.strain, state.at);
  // The floor keeps a fading rate away from subnormal numbers, which are slow.
  store(hn::Max(faded_rate + rate_gain * plastic, all(1e-12)), state.rate, state.at);
  return plastic;
}

}  // namespace neckline::forming::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
