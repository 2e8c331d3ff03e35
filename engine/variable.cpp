#include "engine/variable.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::engine {

Variable Variable::constant(Backend& backend, Tensor value) {
  require_on(backend, "constant", {&value});
  return Variable({.backend = &backend, .value = std::move(value), .needs_gradient = false});
}

Variable Variable::parameter(Backend& backend, Tensor value) {
  require_on(backend, "parameter", {&value});
  return Variable({.backend = &backend, .value = std::move(value), .needs_gradient = true});
}

Variable Variable::result(Tensor value, std::vector<Variable> inputs, Backward backward) {
  Backend& backend = inputs.front().backend();
  if (std::ranges::none_of(inputs, &Variable::needs_gradient)) return constant(backend, std::move(value));
  return Variable({.backend = &backend,
                   .value = std::move(value),
                   .needs_gradient = true,
                   .inputs = std::move(inputs),
                   .backward = std::move(backward)});
}

Tensor Variable::take_gradient() const { return std::exchange(node_->gradient, {}); }

void Variable::add_gradient(Tensor gradient) const {
  if (gradient.empty() || gradient.dim(0) > shape()[0] || with_items(gradient.shape(), shape()[0]) != shape()) {
    throw ShapeError(
        text("backward: a gradient of {} for a value of {}", describe(gradient.shape()), describe(shape())));
  }
  Tensor& sum = node_->gradient;
  if (sum.empty() || sum.dim(0) < gradient.dim(0)) std::swap(sum, gradient);
  if (gradient.empty()) return;
  if (sum.shared()) sum = backend().pad_batch(sum, sum.dim(0));
  backend().accumulate(sum, gradient);
}

void Variable::complete_gradient() const {
  Tensor& sum = node_->gradient;
  if (sum.shared() || sum.shape() != shape()) sum = backend().pad_batch(sum, shape()[0]);
}

std::vector<Variable> Variable::in_order() const {
  std::vector<Variable> order;
  std::unordered_set<const Node*> seen{node_.get()};
  std::vector<std::pair<Variable, std::size_t>> path{{*this, 0}};
  while (!path.empty()) {
    auto& [variable, next_input] = path.back();
    if (next_input == variable.node_->inputs.size()) {
      order.push_back(variable);
      path.pop_back();
      continue;
    }
    const Variable input = variable.node_->inputs[next_input++];
    if (input.needs_gradient() && seen.insert(input.node_.get()).second) path.emplace_back(input, 0);
  }
  return order;
}

void Variable::backward(const Listener& finished) const {
  backward(backend().upload({1}, std::vector{1.0F}), finished);
}

void Variable::backward(Tensor gradient, const Listener& finished) const {
  if (gradient.shape() != shape())
    throw ShapeError(text("backward: cannot start {} from {}", describe(shape()), describe(gradient.shape())));
  require_on(backend(), "backward", {&gradient});
  if (!needs_gradient()) throw UsageError("backward: the value depends on no parameter");
  std::vector<Variable> order = in_order();
  if (std::ranges::any_of(order, [](const Variable& variable) { return variable.node_->freed; }))
    throw UsageError("backward: an earlier call has freed this graph, or a part of it; compute it again");
  add_gradient(std::move(gradient));
  for (; !order.empty(); order.pop_back()) {
    Node& node = *order.back().node_;
    order.back().complete_gradient();
    if (!node.backward) {
      if (finished) finished(order.back());
      continue;
    }
    node.freed = true;
    std::vector<Tensor> gradients = std::exchange(node.backward, {})(order.back().take_gradient());
    const std::vector<Variable> inputs = std::exchange(node.inputs, {});
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].needs_gradient()) inputs[i].add_gradient(std::move(gradients[i]));
    }
  }
}

}  // namespace neckline::engine
