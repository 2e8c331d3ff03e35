#include "forming/field/sampling_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forming/field/sampling_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace neckline::forming::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void sample_spots(const Image& image, std::span<const double> xs, std::span<const double> ys,
                  std::span<float> values) {
  const hn::ScalableTag<double> doubles;
  const hn::Rebind<float, hn::ScalableTag<double>> floats;
  const hn::Rebind<int, hn::ScalableTag<double>> ints;
  const auto zero = hn::Zero(doubles), one = hn::Set(doubles, 1), width = hn::Set(doubles, image.width),
             height = hn::Set(doubles, image.height);
  std::size_t i = 0;
  for (; image.size() > 0 && i + hn::Lanes(doubles) <= values.size(); i += hn::Lanes(doubles)) {
    const auto x = hn::LoadU(doubles, &xs[i]), y = hn::LoadU(doubles, &ys[i]), left = hn::Floor(x),
               top = hn::Floor(y);
    auto sum = zero, total = zero;
    for (const auto row : {top, top + one}) {
      for (const auto column : {left, left + one}) {
        const auto inside = hn::And(hn::And(column >= zero, column < width), hn::And(row >= zero, row < height));
        const auto pixel = hn::DemoteTo(ints, hn::IfThenElseZero(inside, row * width + column));
        const auto value = hn::PromoteTo(doubles, hn::GatherIndex(floats, image.values.data(), pixel));
        const auto weight = (one - hn::Abs(x - column)) * (one - hn::Abs(y - row));
        const auto there = hn::AndNot(hn::IsNaN(value), inside);
        sum += hn::IfThenElseZero(there, weight * value);
        total += hn::IfThenElseZero(there, weight);
      }
    }
    const auto mean = hn::IfThenElse(total >= hn::Set(doubles, 0.5), sum / total, hn::Set(doubles, NAN));
    hn::StoreU(hn::DemoteTo(floats, mean), floats, &values[i]);
  }
  for (; i < values.size(); ++i) values[i] = sample(image, {xs[i], ys[i]});
}

}  // namespace
}  // namespace neckline::forming::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neckline::forming {

SamplingKernel* sampling_kernel(InstructionSet set) { return NECKLINE_PICK_KERNEL(set, sample_spots); }

}  // namespace neckline::forming
#endif
