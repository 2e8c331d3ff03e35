#include "forming/sim/random_draws.h"

#include <algorithm>

#include "engine/base/error.h"

namespace neckline::forming {
namespace {

double log_uniform(Random& random, double low, double high) { return low * std::pow(high / low, random.uniform()); }

Sheet draw_sheet(Random& random) {
  Sheet sheet{.material = "random", .thickness_mm = log_uniform(random, 0.5, 3)};
  if (random.chance(0.35)) {
    sheet.young_mpa = 70'000;
    sheet.yield_exponent = 8;
    sheet.tensile_mpa = log_uniform(random, 130, 550);
    sheet.n = random.uniform(0.08, 0.32);
    sheet.m = random.uniform(0, 0.004);
    sheet.r0 = random.uniform(0.55, 0.9);
    if (random.chance(0.35)) sheet.ageing = random.uniform(0.03, 0.07);
  } else {
    // Softer steels harden more, and are more anisotropic and sensitive to rate.
    const double softness = random.uniform();
    const auto along_with_it = [&](double low, double high) {
      return std::lerp(low, high, 0.6 * softness + 0.4 * random.uniform());
    };
    sheet.tensile_mpa = 1100 * std::pow(280.0 / 1100, softness);
    sheet.n = random.chance(0.08) ? random.uniform(0.28, 0.45) : along_with_it(0.06, 0.28);
    sheet.m = along_with_it(0.001, 0.016);
    sheet.r0 = 0.6 * std::pow(4, along_with_it(0, 1));
  }
  sheet.r90 = sheet.r0 * random.uniform(0.9, 1.3);
  const double offset = log_uniform(random, 0.002, 0.015);
  sheet.yield_mpa = sheet.tensile_mpa * std::exp(sheet.n - offset) * std::pow(offset / sheet.n, sheet.n);
  sheet.fracture_thinning =
      random.chance(0.12) ? sheet.n * random.uniform(0.9, 1.5) : sheet.n + random.uniform(0.3, 0.7);
  if (random.chance(0.6)) sheet.saturation = random.uniform();
  return sheet;
}

Rig draw_rig(const Sheet& sheet, Random& random) {
  const double kind = random.uniform();
  Rig rig{.tool = kind < 0.7 ? Tool::nakajima : (kind < 0.85 ? Tool::marciniak : Tool::tensile)};
  rig.width_mm =
      rig.tool == Tool::tensile ? random.uniform(12, 25) : (random.chance(0.1) ? 200 : random.uniform(20, 135));
  rig.mesh_mm = std::clamp(0.8 * sheet.thickness_mm, 0.65, 1.0) * random.uniform(0.9, 1.15);
  rig.friction = random.chance(0.25) ? random.uniform(0.03, 0.06) : random.uniform(0, 0.03);
  rig.roughness = log_uniform(random, 0.002, 0.015);
  rig.averaging = random.chance(0.25) ? random.uniform(0, 0.35) : random.uniform(0.35, 0.65);
  return rig;
}

}  // namespace

VirtualTest draw_test(bool solid, Random random) {
  Sheet sheet = draw_sheet(random);
  Rig rig = draw_rig(sheet, random);
  if (solid) {
    sheet.thickness_mm = log_uniform(random, 0.9, 2.2);
    sheet.r0 = sheet.r90 = 1;
    sheet.yield_exponent = 2;
    sheet.ageing = 0;
    rig.tool = Tool::solid;
    rig.width_mm = sheet.thickness_mm * random.uniform(12, 20);
    rig.mesh_mm = 0.35 * sheet.thickness_mm;
    if (random.chance(0.6)) rig.strain_ratio = random.uniform(-0.25, 0.1);
  }
  return {.sheet = sheet, .rig = rig};
}

std::shared_ptr<const io::StageSource> solve_random_test(bool solid, Random random) {
  constexpr int kMostDraws = 20;
  for (int draw = 1;; ++draw) {
    try {
      return solve(draw_test(solid, random.fork(draw).fork(0)), random.fork(draw).fork(1));
    } catch (const NumericError&) {
      if (draw == kMostDraws) throw;
    }
  }
}

int stages_for(const io::Recording& surface, double frame_rate_hz) {
  const double span_mm = std::max(6.0, stored_truth(surface).value_or(TrueOnset()).lead_mm + 4);
  return 10 + static_cast<int>(span_mm * frame_rate_hz / surface.punch_speed_mm_s.value_or(1));
}

Camera draw_camera(const io::Recording& surface, Random random) {
  const TrueOnset truth = stored_truth(surface).value_or(TrueOnset());
  const double thickness_mm = surface.simulation.at("thickness_mm");
  Camera camera{.spacing_mm = log_uniform(random, 0.25, std::min(1.5, 1.5 * thickness_mm))};
  // Labs that space their points closely make the facets overlap more.
  camera.facet = random.chance(0.5) ? 1.27 : random.uniform(1, std::clamp(1.2 / camera.spacing_mm, 1.5, 4.0));
  camera.noise_mm = log_uniform(random, 0.00015, 0.002);
  camera.dropout = log_uniform(random, 1e-4, 5e-3);
  camera.outliers = random.chance(0.4) ? log_uniform(random, 1e-4, 2e-3) : 0;
  camera.frame_rate_hz = log_uniform(random, 5, 100);
  camera.stages = stages_for(surface, camera.frame_rate_hz);
  camera.angle_rad = random.chance(0.5) ? random.uniform(0, std::numbers::pi / 2) : 0;
  camera.origin = {random.uniform(-1, 1), random.uniform(-1, 1)};
  // A camera with a finer spacing has a smaller field of view.
  const double least = std::max(7.0, 4.5 * thickness_mm), most = std::max(least, 50 * camera.spacing_mm);
  const Place neck{truth.x_mm, truth.y_mm};
  for (int axis = 0; axis < 2; ++axis) {
    camera.lowest[axis] = std::max(camera.lowest[axis], neck[axis] - random.uniform(least, most));
    camera.highest[axis] = std::min(camera.highest[axis], neck[axis] + random.uniform(least, most));
  }
  return camera;
}

}  // namespace neckline::forming
