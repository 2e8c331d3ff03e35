#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/base/random.h"
#include "engine/pose.h"
#include "engine/precision.h"
#include "engine/tensor.h"

namespace neckline::engine {

enum class Activation : std::uint8_t { none, relu };

/// Keeps a zero vector, or two equal ones, from dividing by zero.
inline constexpr float kLeastNorm = 1e-12F;

/// The gradients of a layer. `input` is empty if it was not asked for.
struct LayerGradients {
  Tensor input, weight, bias;
};

struct MapAndPooled {
  Tensor map, pooled;
};

/// A loss of shape [1], and its gradient, which costs almost nothing once the loss is computed.
struct LossAndGradient {
  Tensor loss, gradient;
};

/// One Adam step with its bias corrections folded in:
/// weight -= step_size * mean / (sqrt(variance) * variance_correction + epsilon).
struct AdamStep {
  float beta1, beta2, epsilon, step_size, variance_correction;
};

/// The kernels that a device must supply. The ops have checked the shapes, which `ops.h` documents.
/// Results are new tensors unless said otherwise. One thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual Precision precision() const { return Precision::fp32; }

  /// Values are not initialised.
  virtual Tensor allocate(Shape shape) = 0;
  virtual Tensor upload(Shape shape, std::span<const float> values) = 0;
  virtual std::vector<float> download(const Tensor& tensor) = 0;
  /// Like `upload`, but only for `posed` to read, and with no copy on the host: `values` must outlive the result.
  virtual Tensor borrow(Shape shape, std::span<const float> values) { return upload(std::move(shape), values); }
  /// A batch [n, side, side, channels], from images in this back end's memory.
  virtual Tensor posed(std::span<const PosedImage> images, const ImageKind& kind) = 0;

  /// a_factor * a + b_factor * b.
  virtual Tensor combine(float a_factor, const Tensor& a, float b_factor, const Tensor& b) = 0;
  /// Adds `addend` to the first items of `sum`, in place.
  virtual void accumulate(const Tensor& sum, const Tensor& addend) = 0;
  /// `x` followed by zeros up to `items`.
  virtual Tensor pad_batch(const Tensor& x, int items) = 0;
  /// `x` times the one value of `factor`.
  virtual Tensor scale(const Tensor& x, const Tensor& factor) = 0;

  /// A promise that these weights never change, so that what is derived from them may be kept.
  virtual void freeze(const Tensor& /*weight*/) {}
  virtual Tensor conv(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) = 0;
  /// A back end may do each of these two in one pass over memory.
  virtual Tensor conv_of_sum(const Tensor& coarse, const Tensor& skip, const Tensor& weight, const Tensor& bias,
                             Activation activation) {
    return conv(upsample_add(coarse, skip), weight, bias, activation);
  }
  virtual MapAndPooled conv_and_pool(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                     Activation activation) {
    const Tensor map = conv(x, weight, bias, activation);
    return {map, max_pool(map)};
  }
  virtual LayerGradients conv_backward(const Tensor& x, const Tensor& weight, const Tensor& dy,
                                       bool want_input) = 0;
  virtual Tensor dense(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) = 0;
  virtual LayerGradients dense_backward(const Tensor& x, const Tensor& weight, const Tensor& dy,
                                        bool want_input) = 0;
  /// Zeroes `dy`, in place, where `y` is not positive.
  virtual void relu_backward(const Tensor& y, const Tensor& dy) = 0;

  virtual Tensor max_pool(const Tensor& x) = 0;
  /// A tie goes to the first of the window, row by row.
  virtual Tensor max_pool_backward(const Tensor& x, const Tensor& dy) = 0;
  virtual Tensor upsample_add(const Tensor& coarse, const Tensor& skip) = 0;
  virtual Tensor upsample_backward(const Tensor& dy) = 0;

  /// Element i is dropped if `random.fork(i).chance(rate)`. The same call gives the gradient.
  virtual Tensor dropout(const Tensor& x, float rate, Random random) = 0;
  virtual Tensor l2_normalize(const Tensor& x) = 0;
  virtual Tensor l2_normalize_backward(const Tensor& x, const Tensor& dy) = 0;
  virtual Tensor softmax(const Tensor& x) = 0;
  virtual Tensor softmax_backward(const Tensor& y, const Tensor& dy) = 0;

  virtual LossAndGradient contrastive_loss(const Tensor& embeddings, const Tensor& unlike, float margin,
                                           float tolerance) = 0;
  virtual LossAndGradient pixel_loss(const Tensor& logits, const Tensor& mask) = 0;

  /// Changes `weight`, `mean` and `variance` in place.
  virtual void adam(const Tensor& weight, const Tensor& gradient, const Tensor& mean, const Tensor& variance,
                    const AdamStep& step) = 0;
};

}  // namespace neckline::engine
