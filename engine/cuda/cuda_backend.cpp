#include "engine/cuda/cuda_backend.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/cuda/packing.h"

namespace neckline::engine::cuda {
namespace {

constexpr const char* kMemoryAdvice = "Lower --pairs, --width or --views, or use --device cpu";

MemoryPool::Source memory_of(const std::shared_ptr<Device>& device) {
  return [device](std::size_t count) {
    float* memory = device->allocate(count);
    if (memory == nullptr) {
      throw DeviceError(text("the GPU is out of memory: it has no {} MiB more. {}",
                             1 + (count - 1) * sizeof(float) / (1U << 20U), kMemoryAdvice));
    }
    return std::shared_ptr<float>(memory, [device](float* block) { device->release(block); });
  };
}

Windows windows_of(const Tensor& fine, const Packing& packs) {
  return {packs.count(fine.dim(3)), packs.count(fine.dim(2) * fine.dim(3))};
}
Rows rows_of(const Tensor& x) { return {static_cast<Index>(x.shape().back())}; }

}  // namespace

CudaBackend::CudaBackend(const std::shared_ptr<Device>& device, Precision precision, std::size_t chunk)
    : device_(device), precision_(precision), memory_(memory_of(device), chunk) {
  if (!device->supports(precision))
    throw DeviceError(text("{} has no tensor cores for {}", device->name(), name_of(precision)));
}

std::string CudaBackend::name() const { return text("cuda ({})", device_->name()); }

Tensor CudaBackend::allocate(Shape shape) { return allocate(std::move(shape), false); }

Tensor CudaBackend::allocate(Shape shape, bool narrow) {
  const std::size_t count = checked_count(shape);
  if (count > std::numeric_limits<std::int32_t>::max())
    throw DeviceError(text("an array of {} is too large for the GPU. {}", describe(shape), kMemoryAdvice));
  return {this, std::move(shape), memory_.take(narrow ? (count + 1) / 2 : count), narrow};
}

Tensor CudaBackend::copied(const Tensor& x, Shape shape, bool narrow) {
  Tensor y = allocate(std::move(shape), narrow);
  const Packing packs(std::gcd(x.size(), y.size()), x);
  launch(Copy{packs(x), packs(y), packs.count(x.size())}, packs.count(y.size()));
  return y;
}

Tensor CudaBackend::converted(const Tensor& x, bool narrow) {
  return x.narrow() == narrow && aligned(x) ? x : copied(x, x.shape(), narrow);
}

Tensor CudaBackend::upload(Shape shape, std::span<const float> values) {
  require_filled(shape, values.size());
  Tensor tensor = allocate(std::move(shape));
  if (values.size() > SetValues::kMost) {
    device_->upload(values, tensor.data());
    return tensor;
  }
  SetValues kernel{.values = {}, .y = tensor.data()};
  std::ranges::copy(values, kernel.values.begin());
  launch(kernel, values.size());
  return tensor;
}

std::vector<float> CudaBackend::download(const Tensor& tensor) {
  std::vector<float> values(tensor.size());
  device_->download(wide(tensor).data(), values);
  return values;
}

Tensor CudaBackend::posed(std::span<const PosedImage> images, const ImageKind& kind) {
  Tensor y = allocate({static_cast<int>(images.size()), kind.side, kind.side, kind.channels});
  for (std::size_t first = 0; first < images.size(); first += PoseImages::kMost) {
    const auto part = images.subspan(first, std::min(PoseImages::kMost, images.size() - first));
    PoseImages kernel{.images = {}, .kind = kind, .y = y.slice(static_cast<int>(first), 1).data()};
    std::ranges::copy(part, kernel.images.begin());
    launch(kernel, part.size() * kind.side * kind.side);
  }
  return y;
}

Tensor CudaBackend::sum_rows(Tensor x, int columns) {
  constexpr int kTerms = 32;
  do {
    const Tensor sums = allocate({(static_cast<int>(x.size() / columns) + kTerms - 1) / kTerms, columns});
    const Packing packs(columns, x);
    launch(Fold{packs(x), packs(sums), packs.count(x.size()), packs.count(sums.size())}, packs.count(sums.size()));
    x = sums;
  } while (x.dim(0) > 1);
  return x.reshaped({columns});
}

Tensor CudaBackend::combine(float a_factor, const Tensor& a, float b_factor, const Tensor& b) {
  Tensor y = allocate(a.shape());
  const Packing packs(y.size(), a, b);
  launch(Combine{a_factor, b_factor, packs(a), packs(b), packs(y)}, packs.count(y.size()));
  return y;
}

Tensor CudaBackend::pad_batch(const Tensor& x, int items) {
  return copied(x, with_items(x.shape(), items), x.narrow());
}

Tensor CudaBackend::scale(const Tensor& x, const Tensor& factor) {
  Tensor y = allocate(x.shape());
  launch(Scale{wide(x).data(), wide(factor).data(), y.data()}, y.size());
  return y;
}

void CudaBackend::accumulate(const Tensor& sum, const Tensor& addend) {
  const Packing packs(addend.size(), sum, addend);
  launch(Combine{1, 1, packs(sum), packs(addend), packs(sum)}, packs.count(addend.size()));
}

void CudaBackend::relu_backward(const Tensor& y, const Tensor& dy) {
  const Packing packs(y.size(), y, dy);
  launch(ReluBackward{packs(y), packs(dy)}, packs.count(y.size()));
}

Tensor CudaBackend::max_pool(const Tensor& x) {
  Tensor y = allocate(halved(x.shape()), x.narrow());
  const Packing packs(x.dim(3), x);
  launch(MaxPool{windows_of(x, packs), packs(x), packs(y)}, packs.count(y.size()));
  return y;
}

Tensor CudaBackend::max_pool_backward(const Tensor& x, const Tensor& dy) {
  Tensor dx = allocate(x.shape(), dy.narrow());
  const Packing packs(x.dim(3), x, dy);
  launch(MaxPoolBackward{windows_of(x, packs), packs(x), packs(dy), packs(dx)}, packs.count(dy.size()));
  return dx;
}

Tensor CudaBackend::upsample_add(const Tensor& coarse, const Tensor& skip) {
  Tensor y = allocate(skip.shape(), skip.narrow());
  const Packing packs(skip.dim(3), coarse, skip);
  launch(UpsampleAdd{windows_of(skip, packs), packs(coarse), packs(skip), packs(y)}, packs.count(coarse.size()));
  return y;
}

Tensor CudaBackend::upsample_backward(const Tensor& dy) {
  Tensor dx = allocate(halved(dy.shape()), dy.narrow());
  const Packing packs(dy.dim(3), dy);
  launch(UpsampleBackward{windows_of(dy, packs), packs(dy), packs(dx)}, packs.count(dx.size()));
  return dx;
}

Tensor CudaBackend::dropout(const Tensor& x, float rate, Random random) {
  Tensor y = allocate(x.shape());
  launch(Dropout{wide(x).data(), rate, random, y.data()}, y.size());
  return y;
}

Tensor CudaBackend::l2_normalize(const Tensor& x) {
  Tensor y = allocate(x.shape());
  launch(L2Normalize{rows_of(x), wide(x).data(), y.data()}, y.size());
  return y;
}

Tensor CudaBackend::l2_normalize_backward(const Tensor& x, const Tensor& dy) {
  Tensor dx = allocate(x.shape());
  launch(L2NormalizeBackward{rows_of(x), wide(x).data(), wide(dy).data(), dx.data()}, dx.size());
  return dx;
}

Tensor CudaBackend::softmax(const Tensor& x) {
  Tensor y = allocate(x.shape());
  launch(Softmax{rows_of(x), wide(x).data(), y.data()}, y.size());
  return y;
}

Tensor CudaBackend::softmax_backward(const Tensor& y, const Tensor& dy) {
  Tensor dx = allocate(y.shape());
  launch(SoftmaxBackward{rows_of(y), y.data(), wide(dy).data(), dx.data()}, dx.size());
  return dx;
}

LossAndGradient CudaBackend::contrastive_loss(const Tensor& embeddings, const Tensor& unlike, float margin,
                                              float tolerance) {
  const Tensor losses = allocate(unlike.shape()), dx = allocate(embeddings.shape());
  launch(ContrastiveLoss{rows_of(embeddings), static_cast<Index>(unlike.size()), margin, tolerance,
                         wide(embeddings).data(), unlike.data(), losses.data(), dx.data()},
         dx.size() / 2);
  return {sum_rows(losses, 1), dx};
}

LossAndGradient CudaBackend::pixel_loss(const Tensor& logits, const Tensor& mask) {
  const Tensor losses = allocate(mask.shape()), dx = allocate(logits.shape());
  launch(PixelLoss{1 / static_cast<float>(mask.size()), wide(logits).data(), mask.data(), losses.data(), dx.data()},
         mask.size());
  return {sum_rows(losses, 1), dx};
}

void CudaBackend::adam(const Tensor& weight, const Tensor& gradient, const Tensor& mean, const Tensor& variance,
                       const AdamStep& step) {
  const Packing packs(weight.size(), gradient, weight, mean, variance);
  launch(Adam{step, packs(gradient), packs(weight), packs(mean), packs(variance)}, packs.count(weight.size()));
}

}  // namespace neckline::engine::cuda
