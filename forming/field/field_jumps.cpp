#include "forming/field/field_jumps.h"

#include <algorithm>
#include <utility>

#include "forming/field/false_strains.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

/// The median growth since `before`, which it replaces.
double step_of(const Image& strain, std::vector<float>& before) {
  constexpr int kSamples = 500;
  const int stride = 1 + strain.size() / kSamples;
  before.resize(1 + (strain.size() - 1) / stride, NAN);
  std::vector<float> steps(before.size());
  for (std::size_t i = 0; i < before.size(); ++i) {
    const float now = strain.values[i * stride];
    steps[i] = now - std::exchange(before[i], now);
  }
  return stats::median(std::move(steps));
}

}  // namespace

bool FieldJumpDetector::jumps(const StrainField& field, double duration) {
  // A smaller jump moves no limit by much. And a test may start at any rate.
  constexpr double kLeastJump = 0.003, kStrained = 0.02;
  const bool strained = stats::median(major_) > kStrained;
  const double major = step_of(field.major, major_), minor = step_of(field.minor, minor_),
               usual = fastest_rate_ * duration;
  // Both strains jump alike, and the sheet's own step comes on top.
  if (strained && std::abs(major) > std::max(kLeastJump, kJumpFactor * usual) && minor / major > 0.5) return true;
  fastest_rate_ = std::fmax(fastest_rate_, major / duration);
  return false;
}

}  // namespace neckline::forming
