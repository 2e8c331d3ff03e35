#include "forming/sim/solver.h"

#include <algorithm>

#include "forming/sim/range.h"

namespace neckline::forming {
namespace {

constexpr double kStrainPerStep = 4e-5;
constexpr double kSlowestShare = 0.2;
/// Steps over which the tool takes up a new speed.
constexpr double kSpeedLag = 400;
/// Steps over which the tool may speed up again by a factor of e. If it reacted at once to every drop in strain
/// rate, it would excite the strip's vibration, and the neck would strain in bursts.
constexpr double kRecoverySteps = 10'000;
constexpr int kSurveyInterval = 32;
constexpr int kMassInterval = 256;

}  // namespace

Roughness::Roughness(Random random) {
  for (Wave& wave : waves_) wave = {random.normal(), random.normal(), random.uniform(0, 2 * std::numbers::pi)};
}

double Roughness::at(Place place) const {
  double sum = 0;
  for (const Wave& wave : waves_) sum += std::cos(wave.x * place[0] + wave.y * place[1] + wave.phase);
  return sum * std::sqrt(2.0 / static_cast<double>(waves_.size()));
}

Solver::Solver(const Rig& rig, double longest_step_mm)
    : speed_mm_s_(rig.speed_mm_s), longest_step_mm_(longest_step_mm), wanted_step_mm_(longest_step_mm) {
  require_range("the punch speed in mm/s", rig.speed_mm_s, 0.05, 20);
  require_range("the roughness", rig.roughness, 0, 0.05);
}

bool Solver::begin_step() {
  step_mm_ += (wanted_step_mm_ - step_mm_) / kSpeedLag;
  travel_mm_ += step_mm_;
  return steps_++ % kMassInterval == 0;
}

bool Solver::survey_is_due() const { return steps_ % kSurveyInterval == 0; }

void Solver::slow_down_for(double fastest_rate) {
  const double most = std::min(longest_step_mm_, wanted_step_mm_ * (1 + kSurveyInterval / kRecoverySteps));
  wanted_step_mm_ =
      std::min(std::max(kStrainPerStep * speed_mm_s_ / fastest_rate, kSlowestShare * longest_step_mm_), most);
}

float Solver::steps_since(double travel_mm) const {
  return static_cast<float>(step_mm_ > 0 ? (travel_mm_ - travel_mm) / step_mm_ : 0);
}

}  // namespace neckline::forming
