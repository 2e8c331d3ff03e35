#include "engine/tensor.h"

#include <algorithm>
#include <numeric>

#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::engine {

std::size_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

std::string describe(const Shape& shape) {
  std::string list;
  for (const int extent : shape) list += text("{}{}", list.empty() ? "" : ", ", extent);
  return text("[{}]", list);
}

std::size_t checked_count(const Shape& shape) {
  if (std::ranges::any_of(shape, [](int extent) { return extent < 1; }))
    throw ShapeError(text("allocate: cannot take {}", describe(shape)));
  return element_count(shape);
}

void require_filled(const Shape& shape, std::size_t count) {
  if (element_count(shape) != count)
    throw ShapeError(text("upload: {} values do not fill {}", count, describe(shape)));
}

void require_on(const Backend& backend, std::string_view op, std::initializer_list<const Tensor*> tensors) {
  for (const Tensor* tensor : tensors) {
    if (!tensor->belongs_to(backend))
      throw UsageError(text("{}: the tensor {} belongs to another back end", op, describe(tensor->shape())));
  }
}

Tensor Tensor::reshaped(Shape shape) const {
  if (element_count(shape) != size()) {
    throw ShapeError(text("reshape: {} cannot become {}", describe(shape_), describe(shape)));
  }
  return {owner_, std::move(shape), storage_, narrow_};
}

Tensor Tensor::slice(int first, int count) const {
  if (shape_.empty() || first < 0 || count < 1 || first + count > dim(0) ||
      (narrow_ && size() / dim(0) * first % 2 != 0)) {
    throw ShapeError(text("slice: {} has no {} items from {}", describe(shape_), count, first));
  }
  const std::size_t floats_before = size() / dim(0) * first / (narrow_ ? 2 : 1);
  return {owner_, with_items(shape_, count), std::shared_ptr<float>(storage_, data() + floats_before), narrow_};
}

}  // namespace neckline::engine
