#include "forming/sim/simulation.h"

#include <deque>

#include "forming/sim/membrane_solver.h"
#include "forming/sim/range.h"
#include "forming/sim/raters.h"
#include "forming/sim/solid_solver.h"
#include "forming/sim/true_onset.h"

namespace neckline::forming {
namespace {

constexpr double kLongestTravelMm = 70;
constexpr double kLeastKeptMm = 16;
/// A faster camera sees a blend of two surfaces.
constexpr double kFinestStepMm = 0.01;

/// Takes the solver's surface at even steps of travel, and keeps the undeformed one, the latest, and those
/// that the camera takes before them.
class Surfaces final : public io::StageSource {
 public:
  Surfaces(const Solver& solver, const VirtualTest& test) {
    const double camera_step_mm = test.rig.speed_mm_s / test.camera.frame_rate_hz;
    step_mm_ = std::clamp(camera_step_mm, kFinestStepMm, kTruthStepMm);
    // A test may be stopped at any travel, so all of its surfaces are kept.
    kept_ = std::max({kLeastKeptMm, camera_step_mm * test.camera.stages,
                      std::isinf(test.camera.stop_mm) ? 0 : kLongestTravelMm}) /
            step_mm_;
    early_stride_ = static_cast<int>(std::lround(test.camera.early_step_mm / step_mm_));
    recording_ = {.format = "virtual surface",
                  .reference = solver.surface_at(0),
                  .material = test.sheet.material,
                  .simulated = true,
                  .punch_speed_mm_s = test.rig.speed_mm_s};
  }

  void watch(const Solver& solver) {
    while ((taken_ + 1) * step_mm_ <= solver.travel_mm()) {
      latest_.push_back(solver.surface_at(++taken_ * step_mm_));
      if (static_cast<double>(latest_.size()) <= kept_) continue;
      if (early_stride_ > 0 && (taken_ + 1 - std::ssize(latest_)) % early_stride_ == 0)
        early_.push_back(std::move(latest_.front()));
      latest_.pop_front();
    }
  }

  void describe(std::map<std::string, double> simulation) {
    recording_.simulation = std::move(simulation);
    recording_.travel_mm = {0};
    for (int i = 1; i <= std::ssize(early_); ++i) recording_.travel_mm.push_back(i * early_stride_ * step_mm_);
    for (int left = static_cast<int>(latest_.size()) - 1; left >= 0; --left)
      recording_.travel_mm.push_back((taken_ - left) * step_mm_);
    recording_.stages = static_cast<int>(recording_.travel_mm.size());
  }

  [[nodiscard]] io::Stage read(int stage) const override {
    if (stage == 0) return {.position = recording_.reference};
    return {.position = stage <= std::ssize(early_) ? early_[stage - 1] : latest_.at(stage - 1 - early_.size())};
  }

 private:
  double step_mm_, kept_;
  int early_stride_, taken_ = 0;
  std::deque<std::vector<io::Point>> early_, latest_;
};

/// Finds the travel at the tool's highest force. An explicit solution vibrates, so forces are averaged over a span.
class ForcePeak {
 public:
  void watch(const Solver& solver) {
    constexpr double kForceSpanMm = 0.05;
    sum_ += solver.tool_force();
    ++count_;
    if (solver.travel_mm() < from_mm_ + kForceSpanMm) return;
    if (sum_ / count_ > highest_) {
      highest_ = sum_ / count_;
      peak_mm_ = (from_mm_ + solver.travel_mm()) / 2;
    }
    falling_ = sum_ / count_ < highest_;
    from_mm_ = solver.travel_mm();
    sum_ = count_ = 0;
  }

  /// Infinite while the force still rises.
  [[nodiscard]] double travel_mm() const { return falling_ ? peak_mm_ : HUGE_VAL; }

 private:
  double from_mm_ = 0, sum_ = 0, count_ = 0, highest_ = 0, peak_mm_ = 0;
  bool falling_ = false;
};

std::map<std::string, double> settings_of(const VirtualTest& test) {
  const Sheet& sheet = test.sheet;
  const Rig& rig = test.rig;
  return {{"thickness_mm", sheet.thickness_mm},
          {"yield_mpa", sheet.yield_mpa},
          {"tensile_mpa", sheet.tensile_mpa},
          {"n", sheet.n},
          {"m", sheet.m},
          {"r0", sheet.r0},
          {"r90", sheet.r90},
          {"young_mpa", sheet.young_mpa},
          {"fracture_thinning", sheet.fracture_thinning},
          {"yield_exponent", sheet.yield_exponent},
          {"ageing", sheet.ageing},
          {"saturation", sheet.saturation},
          {"tool", static_cast<double>(rig.tool)},
          {"width_mm", rig.width_mm},
          {"mesh_mm", rig.mesh_mm},
          {"friction", rig.friction},
          {"roughness", rig.roughness},
          {"averaging", rig.averaging}};
}

std::unique_ptr<Solver> solver_for(const VirtualTest& test, Random random) {
  if (test.rig.tool == Tool::solid) return std::make_unique<SolidSolver>(test.sheet, test.rig, random);
  return std::make_unique<MembraneSolver>(test.sheet, test.rig, random);
}

}  // namespace

void check_settings(const VirtualTest& test) {
  check(test.camera);
  solver_for(test, Random(0));
  require_range("the punch travel per stage in mm", test.rig.speed_mm_s / test.camera.frame_rate_hz, 0.002, 1);
}

std::shared_ptr<const io::StageSource> solve(const VirtualTest& test, Random random, const Progress& progress) {
  const std::unique_ptr<Solver> solver = solver_for(test, random);
  const auto surfaces = std::make_shared<Surfaces>(*solver, test);
  ForcePeak peak;
  for (long step = 0; solver->peak_thinning() < test.sheet.fracture_thinning; ++step) {
    if (solver->travel_mm() > kLongestTravelMm)
      throw NumericError(text("the blank did not crack within {} mm of travel", kLongestTravelMm));
    solver->step();
    surfaces->watch(*solver);
    if (test.finds_diffuse_neck && step % 8 == 0) peak.watch(*solver);
    // Thinning grows about as the square of travel.
    if (progress && step % 1024 == 0)
      progress(std::sqrt(std::clamp(solver->peak_thinning() / test.sheet.fracture_thinning, 0.0, 1.0)));
  }
  if (const auto [x, y] = solver->thinnest_place(); std::max(std::abs(x), std::abs(y)) > kFieldHalfWidth - 1) {
    throw NumericError(text(
        "the blank tore at ({:.0f}, {:.0f}) mm, outside the measured field; try less friction or another width", x,
        y));
  }
  std::map<std::string, double> simulation = settings_of(test);
  simulation[kSurfaceColumns] = solver->surface_columns();
  surfaces->describe(simulation);
  store_truth(TruthFinder(surfaces).find(), simulation);
  if (const double mm = test.finds_diffuse_neck ? diffuse_onset_mm(surfaces, peak.travel_mm()) : HUGE_VAL;
      std::isfinite(mm))
    simulation[kDiffuseTravel] = mm;
  surfaces->describe(simulation);
  return surfaces;
}

std::shared_ptr<const VirtualDic> run_virtual_test(const VirtualTest& test, Random random,
                                                   const Progress& progress) {
  check_settings(test);
  return std::make_shared<VirtualDic>(solve(test, random.fork(0), progress), test.camera, random.fork(1));
}

}  // namespace neckline::forming
