#pragma once

#include <functional>
#include <memory>
#include <numbers>

#include "io/stage_source.h"

namespace neckline::testing {

/// Points on a grid that move by a formula, so that their strains are known in closed form.
class Motion final : public io::StageSource {
 public:
  using Law = std::function<io::Point(double x, double y, int stage)>;

  /// 30 x 15 mm about the origin, at 10 Hz.
  Motion(int stages, Law law, double spacing_mm = 0.5) : law_(std::move(law)) {
    const int reach = static_cast<int>(7.5 / spacing_mm);
    for (int row = -reach; row <= reach; ++row) {
      for (int column = -2 * reach; column <= 2 * reach; ++column) {
        places_.push_back({column * spacing_mm, row * spacing_mm});
        recording_.reference.push_back(law_(column * spacing_mm, row * spacing_mm, 0));
      }
    }
    recording_.stages = stages;
    for (int stage = 0; stage < stages; ++stage) recording_.time_s.push_back(0.1 * stage);
  }

  /// As an export without time, whose files have these numbers.
  void number_stages(std::vector<double> numbers) {
    recording_.time_s.clear();
    recording_.numbers = std::move(numbers);
  }

  [[nodiscard]] io::Stage read(int index) const override {
    io::Stage stage;
    for (const auto [x, y] : places_) stage.position.push_back(law_(x, y, index));
    return stage;
  }

 private:
  Law law_;
  std::vector<std::array<double, 2>> places_;
};

inline io::Point point(double x, double y, double z = 0) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

/// Plane strain that grows evenly by 0.004 a stage until stage 60, and from then on only in a band at x = 3 mm,
/// whose rate rises in a straight line. So the onset is stage 60, at a major strain of 0.24.
inline io::Point necking_strip(double x, double y, int stage) {
  const double late = std::max(stage - 60, 0);
  const double even = std::exp(0.004 * (stage - late));
  const double in_band = std::exp(0.004 * late + 0.0005 * late * late) - 1;
  const double width = 1.3;
  return point(even * (x + in_band * width * std::sqrt(std::numbers::pi) / 2 * std::erf((x - 3) / width)), y);
}

}  // namespace neckline::testing
