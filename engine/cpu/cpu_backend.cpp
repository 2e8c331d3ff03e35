#include "engine/cpu/cpu_backend.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::engine {
namespace {

constexpr int kValuesPerTask = 1 << 14;

}  // namespace

CpuBackend::CpuBackend(ThreadPool& pool, InstructionSet set, Precision precision)
    : pool_(pool), set_(set), precision_(precision) {
  if (std::ranges::count(supported_instruction_sets(), set) == 0)
    throw UsageError(text("this processor has no {}", name_of(set)));
  if (precision == Precision::int16 && set == InstructionSet::portable)
    throw UsageError("--precision int16 needs a processor with AVX2");
  if (needs_gpu(precision))
    throw UsageError(text("--precision {} needs a GPU; the CPU computes in fp32 or int16", name_of(precision)));
  multiply_ = multiply_kernel(set);
  pairs_ = pair_kernels(set);
  pointwise_ = pointwise_kernels(set);
}

std::string CpuBackend::name() const { return text("cpu ({})", name_of(set_)); }

void CpuBackend::for_runs(std::size_t total, int run, const std::function<void(std::size_t, int, int)>& work) {
  pool_.for_each_by_stretch(static_cast<int>((total + run - 1) / run), [&](int task, int thread) {
    const std::size_t first = static_cast<std::size_t>(task) * run;
    work(first, static_cast<int>(std::min<std::size_t>(run, total - first)), thread);
  });
}

void CpuBackend::for_coarse_rows(const Shape& coarse,
                                 const std::function<void(CoarseRow, std::size_t, std::size_t)>& work) {
  const int length = coarse[2] * coarse[3];
  const bool streamed = outgrows_cache(Stride{4} * coarse[0] * coarse[1] * coarse[2], coarse[3]);
  for_runs(static_cast<std::size_t>(coarse[0]) * coarse[1], 1 + kValuesPerTask / length,
           [&](std::size_t first, int count, int) {
             for (std::size_t row = first; row < first + count; ++row)
               work({coarse[2], coarse[3], streamed}, row * length, 4 * row * length);
           });
}

void CpuBackend::freeze(const Tensor& weight) {
  std::erase_if(frozen_, [](const auto& entry) { return !entry.second.weight.shared(); });
  frozen_[weight.data()].weight = weight;
}

void CpuBackend::sum_rows(const float* first, Stride stride, int rows, int columns, float* sum,
                          bool accumulate) const {
  const float one = 1;
  multiply_({1, columns, rows, &one, 0, 0, first, stride, sum, columns, accumulate});
}

void CpuBackend::transpose(const float* from, Stride from_row, float* to, Stride to_row, Stride rows,
                           Stride columns) {
  // Rows often lie a power of two apart, and then no more than eight of them fit in the cache at once.
  constexpr Stride kRowsAtOnce = 8;
  for (Stride first = 0; first < rows; first += kRowsAtOnce) {
    const Stride last = std::min(first + kRowsAtOnce, rows);
    for (Stride column = 0; column < columns; ++column) {
      for (Stride row = first; row < last; ++row) to[column * to_row + row] = from[row * from_row + column];
    }
  }
}

Tensor CpuBackend::posed(std::span<const PosedImage> images, const ImageKind& kind) {
  Tensor y = allocate({static_cast<int>(images.size()), kind.side, kind.side, kind.channels});
  pool_.for_each_by_stretch(
      y.dim(0), [&](int item, int) { images[item].render(kind, y.data() + y.size() / y.dim(0) * item); });
  return y;
}

Tensor CpuBackend::combine(float a_factor, const Tensor& a, float b_factor, const Tensor& b) {
  Tensor y = allocate(a.shape());
  for_runs(y.size(), kValuesPerTask, [&](std::size_t at, int count, int) {
    pointwise_.combine(a_factor, a.data() + at, b_factor, b.data() + at, y.data() + at, count);
  });
  return y;
}

void CpuBackend::accumulate(const Tensor& sum, const Tensor& addend) {
  for_runs(addend.size(), kValuesPerTask, [&](std::size_t at, int count, int) {
    pointwise_.combine(1, sum.data() + at, 1, addend.data() + at, sum.data() + at, count);
  });
}

void CpuBackend::relu_backward(const Tensor& y, const Tensor& dy) {
  for_runs(y.size(), kValuesPerTask,
           [&](std::size_t at, int count, int) { pointwise_.relu_backward(y.data() + at, dy.data() + at, count); });
}

Tensor CpuBackend::softmax(const Tensor& x) {
  if (x.shape().back() != 2) return ReferenceBackend::softmax(x);
  Tensor y = allocate(x.shape());
  for_runs(y.size(), kValuesPerTask / 4,
           [&](std::size_t at, int count, int) { pointwise_.softmax_of_two(x.data() + at, y.data() + at, count); });
  return y;
}

void CpuBackend::adam(const Tensor& weight, const Tensor& gradient, const Tensor& mean, const Tensor& variance,
                      const AdamStep& step) {
  for_runs(weight.size(), kValuesPerTask, [&](std::size_t at, int count, int) {
    pointwise_.adam(weight.data() + at, gradient.data() + at, mean.data() + at, variance.data() + at, step, count);
  });
}

Tensor CpuBackend::max_pool(const Tensor& x) {
  Tensor y = allocate(halved(x.shape()));
  for_coarse_rows(y.shape(), [&](CoarseRow row, std::size_t coarse, std::size_t fine) {
    pointwise_.max_pool(row, x.data() + fine, y.data() + coarse);
  });
  return y;
}

Tensor CpuBackend::max_pool_backward(const Tensor& x, const Tensor& dy) {
  Tensor dx = allocate(x.shape());
  for_coarse_rows(dy.shape(), [&](CoarseRow row, std::size_t coarse, std::size_t fine) {
    pointwise_.max_pool_backward(row, x.data() + fine, dy.data() + coarse, dx.data() + fine);
  });
  return dx;
}

Tensor CpuBackend::upsample_add(const Tensor& coarse, const Tensor& skip) {
  Tensor y = allocate(skip.shape());
  for_coarse_rows(coarse.shape(), [&](CoarseRow row, std::size_t source, std::size_t fine) {
    pointwise_.upsample_add(row, coarse.data() + source, skip.data() + fine, y.data() + fine);
  });
  return y;
}

Tensor CpuBackend::upsample_backward(const Tensor& dy) {
  Tensor dx = allocate(halved(dy.shape()));
  for_coarse_rows(dx.shape(), [&](CoarseRow row, std::size_t coarse, std::size_t fine) {
    pointwise_.upsample_backward(row, dy.data() + fine, dx.data() + coarse);
  });
  return dx;
}

}  // namespace neckline::engine
