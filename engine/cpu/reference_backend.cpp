#include "engine/cpu/reference_backend.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <numeric>

#include "engine/base/platform.h"

namespace neckline::engine {
namespace {

using Sums = std::vector<double>;
using std::size_t;

/// Readable floats after the end of a tensor, so that a fast kernel may load a whole vector at its last element.
constexpr size_t kSlack = 16;

std::shared_ptr<float> host_memory(size_t count) {
  constexpr std::align_val_t kHugePage{2 << 20};
  void* const chunk = ::operator new(count * sizeof(float), kHugePage);
  prefer_huge_pages(chunk, count * sizeof(float));
  return {static_cast<float*>(chunk), [](float* memory) { ::operator delete(memory, kHugePage); }};
}

/// Calls `term(x, weight, y)` with the indices of each product of a convolution.
template <class Term>
void for_conv_terms(const Shape& in, int outputs, const Term& term) {
  const int height = in[1], width = in[2], inputs = in[3];
  for (int pixel = 0; pixel < in[0] * height * width; ++pixel) {
    for (int tap = 0; tap < 9; ++tap) {
      const int down = tap / 3 - 1, right = tap % 3 - 1;
      const int row = pixel / width % height + down, column = pixel % width + right;
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      const size_t source = pixel + down * width + right;
      for (size_t i = 0; i < static_cast<size_t>(inputs); ++i) {
        for (size_t o = 0; o < static_cast<size_t>(outputs); ++o) {
          term(source * inputs + i, (tap * inputs + i) * outputs + o, static_cast<size_t>(pixel) * outputs + o);
        }
      }
    }
  }
}

template <class Term>
void for_dense_terms(const Shape& in, int outputs, const Term& term) {
  const size_t items = in[0], inputs = in[1];
  for (size_t item = 0; item < items; ++item) {
    for (size_t o = 0; o < static_cast<size_t>(outputs); ++o) {
      for (size_t i = 0; i < inputs; ++i) term(item * inputs + i, o * inputs + i, item * outputs + o);
    }
  }
}

/// The forward pass of either kind of layer, as a term for the loops above.
struct LayerForward {
  const Tensor &x, &weight;
  Sums& y;
  void operator()(size_t i, size_t w, size_t o) const {
    y[o] += static_cast<double>(x.data()[i]) * weight.data()[w];
  }
};

struct LayerBackward {
  const Tensor &x, &weight, &dy;
  Sums &dx, &dweight;
  void operator()(size_t i, size_t w, size_t o) const {
    dx[i] += static_cast<double>(dy.data()[o]) * weight.data()[w];
    dweight[w] += static_cast<double>(dy.data()[o]) * x.data()[i];
  }
};

Sums biased(Sums y, const Tensor& bias, Activation activation) {
  for (size_t i = 0, outputs = bias.size(); i < y.size(); ++i) {
    y[i] += bias.data()[i % outputs];
    if (activation == Activation::relu && y[i] < 0) y[i] = 0;
  }
  return y;
}

Sums bias_gradient(const Tensor& dy) {
  Sums sums(dy.shape().back());
  for (size_t i = 0, count = dy.size(); i < count; ++i) sums[i % sums.size()] += dy.data()[i];
  return sums;
}

/// Calls `window(coarse, fine)` with the index of each value of the halved image and of the four that it covers.
template <class Window>
void for_windows(const Shape& fine, const Window& window) {
  const size_t channels = fine[3], line = channels * fine[2];
  size_t coarse = 0;
  for (size_t row = 0; row < static_cast<size_t>(fine[0]) * fine[1]; row += 2) {
    for (size_t column = 0; column < line; column += 2 * channels) {
      for (size_t first = row * line + column; first < row * line + column + channels; ++first) {
        window(coarse++, std::array{first, first + channels, first + line, first + line + channels});
      }
    }
  }
}

size_t largest_of(const std::array<size_t, 4>& window, const Tensor& x) {
  return *std::ranges::max_element(window, {}, [&](size_t i) { return x.data()[i]; });
}

double dot(const float* a, const float* b, size_t count) {
  return std::inner_product(a, a + count, b, 0.0, std::plus<>(), std::multiplies<double>());
}

}  // namespace

ReferenceBackend::ReferenceBackend() : memory_(host_memory) {}

Tensor ReferenceBackend::allocate(Shape shape) {
  const size_t count = checked_count(shape);
  std::shared_ptr<float> storage = memory_.take(count + kSlack);
  std::fill_n(storage.get() + count, kSlack, 0.0F);
  return {this, std::move(shape), std::move(storage)};
}

Tensor ReferenceBackend::borrow(Shape shape, std::span<const float> values) {
  require_filled(shape, values.size());
  return {this, std::move(shape),
          std::shared_ptr<float>(std::shared_ptr<void>(), const_cast<float*>(values.data()))};
}

Tensor ReferenceBackend::posed(std::span<const PosedImage> images, const ImageKind& kind) {
  Tensor y = allocate({static_cast<int>(images.size()), kind.side, kind.side, kind.channels});
  for (int item = 0; item < y.dim(0); ++item) images[item].render(kind, y.slice(item, 1).data());
  return y;
}

Tensor ReferenceBackend::upload(Shape shape, std::span<const float> values) {
  require_filled(shape, values.size());
  Tensor tensor = allocate(std::move(shape));
  std::ranges::copy(values, tensor.data());
  return tensor;
}

std::vector<float> ReferenceBackend::download(const Tensor& tensor) {
  return {tensor.data(), tensor.data() + tensor.size()};
}

Tensor ReferenceBackend::rounded(Shape shape, const Sums& values) {
  return upload(std::move(shape), std::vector<float>(values.begin(), values.end()));
}

Tensor ReferenceBackend::combine(float a_factor, const Tensor& a, float b_factor, const Tensor& b) {
  Tensor y = allocate(a.shape());
  std::transform(a.data(), a.data() + a.size(), b.data(), y.data(),
                 [&](float u, float v) { return a_factor * u + b_factor * v; });
  return y;
}

void ReferenceBackend::accumulate(const Tensor& sum, const Tensor& addend) {
  std::transform(addend.data(), addend.data() + addend.size(), sum.data(), sum.data(), std::plus<>());
}

Tensor ReferenceBackend::pad_batch(const Tensor& x, int items) {
  Tensor y = allocate(with_items(x.shape(), items));
  std::fill(std::copy_n(x.data(), x.size(), y.data()), y.data() + y.size(), 0.0F);
  return y;
}

Tensor ReferenceBackend::scale(const Tensor& x, const Tensor& factor) { return combine(*factor.data(), x, 0, x); }

Tensor ReferenceBackend::conv(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  const Shape shape{x.dim(0), x.dim(1), x.dim(2), bias.dim(0)};
  Sums y(element_count(shape));
  for_conv_terms(x.shape(), bias.dim(0), LayerForward{x, weight, y});
  return rounded(shape, biased(std::move(y), bias, activation));
}

LayerGradients ReferenceBackend::conv_backward(const Tensor& x, const Tensor& weight, const Tensor& dy,
                                               bool want_input) {
  Sums dx(x.size()), dweight(weight.size());
  for_conv_terms(x.shape(), dy.dim(3), LayerBackward{x, weight, dy, dx, dweight});
  return {want_input ? rounded(x.shape(), dx) : Tensor(), rounded(weight.shape(), dweight),
          rounded({dy.dim(3)}, bias_gradient(dy))};
}

Tensor ReferenceBackend::dense(const Tensor& x, const Tensor& weight, const Tensor& bias, Activation activation) {
  const Shape shape{x.dim(0), bias.dim(0)};
  Sums y(element_count(shape));
  for_dense_terms(x.shape(), bias.dim(0), LayerForward{x, weight, y});
  return rounded(shape, biased(std::move(y), bias, activation));
}

LayerGradients ReferenceBackend::dense_backward(const Tensor& x, const Tensor& weight, const Tensor& dy,
                                                bool want_input) {
  Sums dx(x.size()), dweight(weight.size());
  for_dense_terms(x.shape(), dy.dim(1), LayerBackward{x, weight, dy, dx, dweight});
  return {want_input ? rounded(x.shape(), dx) : Tensor(), rounded(weight.shape(), dweight),
          rounded({dy.dim(1)}, bias_gradient(dy))};
}

void ReferenceBackend::relu_backward(const Tensor& y, const Tensor& dy) {
  std::transform(y.data(), y.data() + y.size(), dy.data(), dy.data(),
                 [](float out, float d) { return out > 0 ? d : 0; });
}

Tensor ReferenceBackend::max_pool(const Tensor& x) {
  Tensor y = allocate(halved(x.shape()));
  for_windows(x.shape(),
              [&](size_t coarse, const auto& fine) { y.data()[coarse] = x.data()[largest_of(fine, x)]; });
  return y;
}

Tensor ReferenceBackend::max_pool_backward(const Tensor& x, const Tensor& dy) {
  Sums dx(x.size());
  for_windows(x.shape(), [&](size_t coarse, const auto& fine) { dx[largest_of(fine, x)] = dy.data()[coarse]; });
  return rounded(x.shape(), dx);
}

Tensor ReferenceBackend::upsample_add(const Tensor& coarse, const Tensor& skip) {
  Tensor y = allocate(skip.shape());
  for_windows(skip.shape(), [&](size_t source, const auto& fine) {
    for (const size_t i : fine) y.data()[i] = skip.data()[i] + coarse.data()[source];
  });
  return y;
}

Tensor ReferenceBackend::upsample_backward(const Tensor& dy) {
  Sums dx(dy.size() / 4);
  for_windows(dy.shape(), [&](size_t coarse, const auto& fine) {
    for (const size_t i : fine) dx[coarse] += dy.data()[i];
  });
  return rounded(halved(dy.shape()), dx);
}

Tensor ReferenceBackend::dropout(const Tensor& x, float rate, Random random) {
  Tensor y = allocate(x.shape());
  for (size_t i = 0, count = x.size(); i < count; ++i)
    y.data()[i] = random.fork(i).chance(rate) ? 0 : x.data()[i] / (1 - rate);
  return y;
}

Tensor ReferenceBackend::l2_normalize(const Tensor& x) {
  Sums y(x.size());
  const size_t length = x.shape().back();
  for (size_t row = 0; row < y.size(); row += length) {
    const double norm = std::max<double>(std::sqrt(dot(x.data() + row, x.data() + row, length)), kLeastNorm);
    for (size_t i = row; i < row + length; ++i) y[i] = x.data()[i] / norm;
  }
  return rounded(x.shape(), y);
}

Tensor ReferenceBackend::l2_normalize_backward(const Tensor& x, const Tensor& dy) {
  Sums dx(x.size());
  const size_t length = x.shape().back();
  for (size_t row = 0; row < dx.size(); row += length) {
    const double norm = std::max<double>(std::sqrt(dot(x.data() + row, x.data() + row, length)), kLeastNorm);
    const double along = dot(x.data() + row, dy.data() + row, length) / (norm * norm);
    for (size_t i = row; i < row + length; ++i) dx[i] = (dy.data()[i] - along * x.data()[i]) / norm;
  }
  return rounded(x.shape(), dx);
}

Tensor ReferenceBackend::softmax(const Tensor& x) {
  Tensor y = allocate(x.shape());
  const size_t length = x.shape().back();
  for (size_t row = 0, count = x.size(); row < count; row += length) {
    const float largest = *std::max_element(x.data() + row, x.data() + row + length);
    double sum = 0;
    for (size_t i = row; i < row + length; ++i) sum += y.data()[i] = std::exp(x.data()[i] - largest);
    for (size_t i = row; i < row + length; ++i) y.data()[i] /= static_cast<float>(sum);
  }
  return y;
}

Tensor ReferenceBackend::softmax_backward(const Tensor& y, const Tensor& dy) {
  Sums dx(y.size());
  const size_t length = y.shape().back();
  for (size_t row = 0; row < dx.size(); row += length) {
    const double mean = dot(y.data() + row, dy.data() + row, length);
    for (size_t i = row; i < row + length; ++i) dx[i] = y.data()[i] * (dy.data()[i] - mean);
  }
  return rounded(y.shape(), dx);
}

LossAndGradient ReferenceBackend::contrastive_loss(const Tensor& embeddings, const Tensor& unlike, float margin,
                                                   float tolerance) {
  const int pairs = unlike.dim(0);
  const size_t length = embeddings.dim(1), partner = length * pairs;
  const auto difference = [&](size_t i) {
    return static_cast<double>(embeddings.data()[i]) - embeddings.data()[partner + i];
  };
  double loss = 0;
  Sums gradient(embeddings.size());
  for (size_t row = 0; row < partner; row += length) {
    double squared = 0;
    for (size_t i = row; i < row + length; ++i) squared += difference(i) * difference(i);
    const double distance = std::sqrt(squared);
    const double share = unlike.data()[row / length];
    const double excess = share < 1 ? distance - share * margin : std::min(distance - margin, 0.0);
    const double pull = std::clamp<double>(excess, -tolerance, tolerance);
    loss += pull * (excess - pull / 2) / pairs;
    for (size_t i = row; i < row + length; ++i) {
      gradient[i] = pull * difference(i) / std::max<double>(distance, kLeastNorm) / pairs;
      gradient[partner + i] = -gradient[i];
    }
  }
  return {rounded({1}, {loss}), rounded(embeddings.shape(), gradient)};
}

LossAndGradient ReferenceBackend::pixel_loss(const Tensor& logits, const Tensor& mask) {
  const size_t pixels = mask.size();
  double loss = 0;
  Tensor gradient = allocate(logits.shape());
  for (size_t i = 0; i < pixels; ++i) {
    // With two classes, the softmax is the logistic function of the difference.
    const float odds = logits.data()[2 * i + 1] - logits.data()[2 * i];
    const float small = std::exp(-std::abs(odds));
    loss += std::max(odds, 0.0F) - odds * mask.data()[i] + std::log1p(small);
    // Below this a gradient moves no weight, but its products would be subnormal numbers, which are slow.
    constexpr float kNegligible = 1e-12F;
    const float error = (odds > 0 ? 1 : small) / (1 + small) - mask.data()[i];
    gradient.data()[2 * i + 1] = std::abs(error) < kNegligible ? 0 : error / static_cast<float>(pixels);
    gradient.data()[2 * i] = -gradient.data()[2 * i + 1];
  }
  return {rounded({1}, {loss / static_cast<double>(pixels)}), gradient};
}

void ReferenceBackend::adam(const Tensor& weight, const Tensor& gradient, const Tensor& mean,
                            const Tensor& variance, const AdamStep& step) {
  for (size_t i = 0, count = weight.size(); i < count; ++i) {
    const float g = gradient.data()[i];
    const float m = mean.data()[i] = step.beta1 * mean.data()[i] + (1 - step.beta1) * g;
    const float v = variance.data()[i] = step.beta2 * variance.data()[i] + (1 - step.beta2) * g * g;
    weight.data()[i] -= step.step_size * m / (std::sqrt(v) * step.variance_correction + step.epsilon);
  }
}

}  // namespace neckline::engine
