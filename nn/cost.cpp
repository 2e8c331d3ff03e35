#include "nn/cost.h"

#include "engine/cpu/cpu_backend.h"

namespace neckline::nn {

double multiplications_for(const Architecture& architecture) {
  using namespace engine;
  constexpr double kLeftByWinograd = planes_for(kLargeTile) / (9.0 * kLargeTile * kLargeTile);
  double sum = 0;
  for (const auto& [name, shape, side] : parameters_of(architecture)) {
    if (shape.size() == 1) continue;
    const bool winograd = shape.size() == 4 && !is_thin(shape);
    sum += static_cast<double>(element_count(shape)) * side * side * (winograd ? kLeftByWinograd : 1);
  }
  return sum;
}

}  // namespace neckline::nn
