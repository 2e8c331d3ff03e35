#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/backend.h"

namespace neckline::engine {

/// A tensor, the variables it was computed from, and a closure that passes a gradient back to them.
/// Copies refer to the same node. A result keeps its inputs only if one of them needs a gradient.
class Variable {
 public:
  /// Gives one gradient per input; it may leave empty those that are not needed, and leave out final items that are
  /// zero. It may change `gradient`, which nothing else holds.
  using Backward = std::function<std::vector<Tensor>(const Tensor& gradient)>;
  using Listener = std::function<void(const Variable& parameter)>;

  Variable() = default;
  static Variable constant(Backend& backend, Tensor value);
  static Variable parameter(Backend& backend, Tensor value);
  static Variable result(Tensor value, std::vector<Variable> inputs, Backward backward);

  [[nodiscard]] const Tensor& value() const { return node_->value; }
  [[nodiscard]] const Shape& shape() const { return value().shape(); }
  [[nodiscard]] Backend& backend() const { return *node_->backend; }
  [[nodiscard]] std::vector<float> download() const { return backend().download(value()); }
  [[nodiscard]] bool needs_gradient() const { return node_->needs_gradient; }
  /// The same values, cut off from the graph.
  [[nodiscard]] Variable detached() const { return constant(backend(), value()); }

  /// Of a parameter: the sum of what `backward` has sent since the last `take_gradient`; empty if nothing.
  [[nodiscard]] const Tensor& gradient() const { return node_->gradient; }
  [[nodiscard]] Tensor take_gradient() const;

  /// Differentiates this one number with respect to every parameter, and frees the graph as it goes, so a
  /// second call throws `UsageError`.
  /// `finished` is called as soon as a parameter has its whole gradient and is no longer read.
  void backward(const Listener& finished = {}) const;
  /// The same for any shape, given the gradient with respect to this variable.
  void backward(Tensor gradient, const Listener& finished = {}) const;

  bool operator==(const Variable&) const = default;

 private:
  struct Node {
    Backend* backend;
    Tensor value;
    bool needs_gradient;
    std::vector<Variable> inputs;
    Backward backward;
    Tensor gradient;
    /// A result that `backward` has been through, which else would pass for a parameter.
    bool freed = false;
  };

  explicit Variable(Node node) : node_(std::make_shared<Node>(std::move(node))) {}
  void add_gradient(Tensor gradient) const;
  /// Gives the gradient all items, and memory of its own.
  void complete_gradient() const;
  /// Each variable after its inputs.
  [[nodiscard]] std::vector<Variable> in_order() const;

  std::shared_ptr<Node> node_;
};

}  // namespace neckline::engine
