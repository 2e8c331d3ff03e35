#include "stats/pattern_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stats/pattern_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neckline::stats::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void find_patterns(const float* centre, int row, int count, std::span<const CirclePlace> circle, int* patterns,
                   float* variances) {
  const hn::CappedTag<float, kPatternSlack> floats;
  const hn::Rebind<int, hn::CappedTag<float, kPatternSlack>> ints;
  const auto share = hn::Set(floats, 1 / static_cast<float>(circle.size()));
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(floats))) {
    const auto at = [&](int offset) HWY_ATTR { return hn::LoadU(floats, centre + i + offset); };
    auto sum = hn::Zero(floats), squares = sum;
    auto pattern = hn::Zero(ints), bit = hn::Set(ints, 1);
    for (const auto [offset, right, down] : circle) {
      const auto rise_at = [&, across = hn::Set(floats, right)](int left)
                               HWY_ATTR { return at(left) - at(0) + across * (at(left + 1) - at(left)); };
      const auto upper = rise_at(offset), rise = upper + hn::Set(floats, down) * (rise_at(offset + row) - upper);
      pattern += hn::IfThenElseZero(hn::RebindMask(ints, rise >= hn::Zero(floats)), bit);
      bit += bit;
      sum += rise;
      squares += rise * rise;
    }
    hn::StoreU(pattern, ints, patterns + i);
    hn::StoreU(share * (squares - share * sum * sum), floats, variances + i);
  }
}

}  // namespace

}  // namespace neckline::stats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::stats {

PatternKernel* pattern_kernel(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, find_patterns); }

}  // namespace neckline::stats
#endif
