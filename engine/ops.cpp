#include "engine/ops.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::engine {
namespace {

using Gradients = std::vector<Tensor>;

void require(bool holds, std::string_view op, std::initializer_list<Shape> shapes) {
  if (holds) return;
  std::string list;
  for (const Shape& shape : shapes) list += (list.empty() ? "" : " and ") + describe(shape);
  throw ShapeError(text("{}: cannot take {}", op, list));
}

/// Records that `y` came from a layer.
Variable layer(const Tensor& y, const Variable& x, const Variable& weight, const Variable& bias,
               Activation activation, decltype(&Backend::conv_backward) backward) {
  Backend& backend = x.backend();
  return Variable::result(y, {x, weight, bias}, [=, &backend](const Tensor& dy) {
    if (activation == Activation::relu) backend.relu_backward(y, dy);
    const LayerGradients d = (backend.*backward)(x.value(), weight.value(), dy, x.needs_gradient());
    return Gradients{d.input, d.weight, d.bias};
  });
}

/// Records that `y` is the pooled `x`.
Variable pooling(const Tensor& y, const Variable& x) {
  return Variable::result(
      y, {x}, [=](const Tensor& dy) { return Gradients{x.backend().max_pool_backward(x.value(), dy)}; });
}

void check_conv(const Variable& x, const Variable& weight, const Variable& bias) {
  require(x.shape().size() == 4 && bias.shape().size() == 1 &&
              weight.shape() == Shape{3, 3, x.shape()[3], bias.shape()[0]},
          "conv", {x.shape(), weight.shape(), bias.shape()});
  require_on(x.backend(), "conv", {&weight.value(), &bias.value()});
}

void check_pooling(const Shape& x) { require(x.size() == 4 && x[1] % 2 == 0 && x[2] % 2 == 0, "max_pool", {x}); }

void check_sum(const Variable& coarse, const Variable& skip) {
  const Shape& in = coarse.shape();
  require(in.size() == 4 && skip.shape() == Shape{in[0], 2 * in[1], 2 * in[2], in[3]}, "upsample_add",
          {in, skip.shape()});
  require_on(coarse.backend(), "upsample_add", {&skip.value()});
}

Variable loss(const Variable& x, const LossAndGradient& computed) {
  return Variable::result(computed.loss, {x},
                          [=](const Tensor& dy) { return Gradients{x.backend().scale(computed.gradient, dy)}; });
}

}  // namespace

Variable conv(const Variable& x, const Variable& weight, const Variable& bias, Activation activation) {
  check_conv(x, weight, bias);
  return layer(x.backend().conv(x.value(), weight.value(), bias.value(), activation), x, weight, bias, activation,
               &Backend::conv_backward);
}

std::array<Variable, 2> conv_and_pool(const Variable& x, const Variable& weight, const Variable& bias,
                                      Activation activation) {
  check_conv(x, weight, bias);
  check_pooling(x.shape());
  const MapAndPooled y = x.backend().conv_and_pool(x.value(), weight.value(), bias.value(), activation);
  const Variable map = layer(y.map, x, weight, bias, activation, &Backend::conv_backward);
  return {map, pooling(y.pooled, map)};
}

Variable conv_of_sum(const Variable& coarse, const Variable& skip, const Variable& weight, const Variable& bias,
                     Activation activation) {
  // The gradients need the sum itself.
  if (std::ranges::any_of(std::array{coarse, skip, weight, bias}, &Variable::needs_gradient))
    return conv(upsample_add(coarse, skip), weight, bias, activation);
  check_sum(coarse, skip);
  check_conv(skip, weight, bias);
  Backend& backend = skip.backend();
  return Variable::constant(
      backend, backend.conv_of_sum(coarse.value(), skip.value(), weight.value(), bias.value(), activation));
}

Variable dense(const Variable& x, const Variable& weight, const Variable& bias, Activation activation) {
  require(
      x.shape().size() == 2 && bias.shape().size() == 1 && weight.shape() == Shape{bias.shape()[0], x.shape()[1]},
      "dense", {x.shape(), weight.shape(), bias.shape()});
  require_on(x.backend(), "dense", {&weight.value(), &bias.value()});
  return layer(x.backend().dense(x.value(), weight.value(), bias.value(), activation), x, weight, bias, activation,
               &Backend::dense_backward);
}

Variable max_pool(const Variable& x) {
  check_pooling(x.shape());
  return pooling(x.backend().max_pool(x.value()), x);
}

Variable upsample_add(const Variable& coarse, const Variable& skip) {
  check_sum(coarse, skip);
  Backend& backend = coarse.backend();
  return Variable::result(backend.upsample_add(coarse.value(), skip.value()), {coarse, skip},
                          [&backend](const Tensor& dy) { return Gradients{backend.upsample_backward(dy), dy}; });
}

Variable reshape(const Variable& x, Shape shape) {
  return Variable::result(x.value().reshaped(std::move(shape)), {x},
                          [=](const Tensor& dy) { return Gradients{dy.reshaped(x.shape())}; });
}

Variable first_items(const Variable& x, int count) {
  return Variable::result(x.value().slice(0, count), {x}, [](const Tensor& dy) { return Gradients{dy}; });
}

Variable weighted_sum(float a_weight, const Variable& a, float b_weight, const Variable& b) {
  require(a.shape() == b.shape(), "weighted_sum", {a.shape(), b.shape()});
  Backend& backend = a.backend();
  require_on(backend, "weighted_sum", {&b.value()});
  return Variable::result(
      backend.combine(a_weight, a.value(), b_weight, b.value()), {a, b}, [=, &backend](const Tensor& dy) {
        return Gradients{backend.combine(a_weight, dy, 0, dy), backend.combine(b_weight, dy, 0, dy)};
      });
}

Variable dropout(const Variable& x, float rate, Random random) {
  if (!(rate >= 0 && rate < 1)) throw UsageError(text("dropout: a rate of {} is not in [0, 1)", rate));
  Backend& backend = x.backend();
  return Variable::result(backend.dropout(x.value(), rate, random), {x},
                          [=, &backend](const Tensor& dy) { return Gradients{backend.dropout(dy, rate, random)}; });
}

Variable l2_normalize(const Variable& x) {
  require(!x.shape().empty(), "l2_normalize", {x.shape()});
  return Variable::result(x.backend().l2_normalize(x.value()), {x}, [=](const Tensor& dy) {
    return Gradients{x.backend().l2_normalize_backward(x.value(), dy)};
  });
}

Variable softmax(const Variable& x) {
  require(!x.shape().empty(), "softmax", {x.shape()});
  Backend& backend = x.backend();
  const Tensor y = backend.softmax(x.value());
  return Variable::result(y, {x},
                          [y, &backend](const Tensor& dy) { return Gradients{backend.softmax_backward(y, dy)}; });
}

Variable contrastive_loss(const Variable& embeddings, const Tensor& unlike, float margin, float tolerance) {
  require(
      embeddings.shape().size() == 2 && unlike.shape().size() == 1 && embeddings.shape()[0] == 2 * unlike.dim(0),
      "contrastive_loss", {embeddings.shape(), unlike.shape()});
  require_on(embeddings.backend(), "contrastive_loss", {&unlike});
  return loss(embeddings, embeddings.backend().contrastive_loss(embeddings.value(), unlike, margin, tolerance));
}

Variable pixel_loss(const Variable& logits, const Tensor& mask) {
  require(mask.shape().size() == 3 && logits.shape() == Shape{mask.dim(0), mask.dim(1), mask.dim(2), 2},
          "pixel_loss", {logits.shape(), mask.shape()});
  require_on(logits.backend(), "pixel_loss", {&mask});
  return loss(logits, logits.backend().pixel_loss(logits.value(), mask));
}

}  // namespace neckline::engine
