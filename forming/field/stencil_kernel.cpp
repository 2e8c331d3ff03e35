#include "forming/field/stencil_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forming/field/stencil_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neckline::forming::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A point's x, y and z lie in one vector where that is wide enough.
void find_grams(std::span<const Stencil> stencils, std::span<const io::Point> positions,
                std::span<io::Gram> grams) {
  const hn::CappedTag<double, 4> doubles;
  const hn::Rebind<float, hn::CappedTag<double, 4>> floats;
  // The fourth lane loads the float after a point. The last point has none, so it is copied with padding.
  const std::array<float, 4> last{positions.back()[0], positions.back()[1], positions.back()[2]};
  for (std::size_t node = 0; node < stencils.size(); ++node) {
    const std::vector<Stencil::Tap>& taps = stencils[node].taps;
    if (taps.empty()) {
      grams[node] = {NAN, NAN, NAN};
      continue;
    }
    std::array<double, 4> x, y;
    for (std::size_t axis = 0; axis < 3; axis += hn::Lanes(doubles)) {
      const auto place_of = [&](const Stencil::Tap& tap) HWY_ATTR {
        return hn::PromoteTo(
            doubles, hn::LoadU(floats, (&positions[tap.point] == &positions.back() ? last.data()
                                                                                   : positions[tap.point].data()) +
                                           axis));
      };
      // Differences from one of the points avoid losing digits when the origin is far away.
      const auto base = place_of(taps.front());
      auto along_x = hn::Zero(doubles), along_y = along_x;
      for (const Stencil::Tap& tap : taps) {
        const auto offset = place_of(tap) - base;
        along_x += hn::PromoteTo(doubles, hn::Set(floats, tap.slope_x)) * offset;
        along_y += hn::PromoteTo(doubles, hn::Set(floats, tap.slope_y)) * offset;
      }
      hn::StoreU(along_x, doubles, &x[axis]);
      hn::StoreU(along_y, doubles, &y[axis]);
    }
    const auto dot = [](const auto& a, const auto& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; };
    grams[node] = {dot(x, x), dot(x, y), dot(y, y)};
  }
}

}  // namespace
}  // namespace neckline::forming::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::forming {

StencilKernel* stencil_kernel(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, find_grams); }

}  // namespace neckline::forming
#endif
