#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace neckline::engine {

class Backend;

/// Row-major. Images are (batch, height, width, channels).
using Shape = std::vector<int>;

std::size_t element_count(const Shape& shape);
std::string describe(const Shape& shape);
/// `element_count`, but throws `ShapeError` for an axis without extent.
std::size_t checked_count(const Shape& shape);
/// Throws `ShapeError` unless the shape holds exactly `count` values.
void require_filled(const Shape& shape, std::size_t count);

/// The shape of images after pooling.
inline Shape halved(const Shape& fine) { return {fine[0], fine[1] / 2, fine[2] / 2, fine[3]}; }
inline Shape with_items(Shape shape, int items) {
  shape[0] = items;
  return shape;
}

/// Dense values in a back end's memory. Copies share the values.
class Tensor {
 public:
  Tensor() = default;
  Tensor(const Backend* owner, Shape shape, std::shared_ptr<float> storage, bool narrow = false)
      : owner_(owner), shape_(std::move(shape)), storage_(std::move(storage)), narrow_(narrow) {}

  [[nodiscard]] bool empty() const { return !storage_; }
  [[nodiscard]] bool belongs_to(const Backend& backend) const { return owner_ == &backend; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int dim(int axis) const { return shape_[axis]; }
  [[nodiscard]] std::size_t size() const { return element_count(shape_); }
  /// For the back end that owns the memory; others use `Backend::upload` and `download`.
  [[nodiscard]] float* data() const { return storage_.get(); }

  /// Whether the values are bfloat16, two to a float, and not float32. Only a GPU makes such tensors.
  [[nodiscard]] bool narrow() const { return narrow_; }

  /// Whether another tensor has the same values, and would see a change to them.
  [[nodiscard]] bool shared() const { return storage_.use_count() != 1; }

  /// The same values under another shape.
  [[nodiscard]] Tensor reshaped(Shape shape) const;
  /// The same values, from item `first` of the batch on.
  [[nodiscard]] Tensor slice(int first, int count) const;

 private:
  const Backend* owner_ = nullptr;
  Shape shape_;
  std::shared_ptr<float> storage_;
  bool narrow_ = false;
};

/// Throws `UsageError`, naming `op`, for a tensor in another back end's memory.
void require_on(const Backend& backend, std::string_view op, std::initializer_list<const Tensor*> tensors);

}  // namespace neckline::engine
