#include "forming/sim/sheet.h"

#include <cmath>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "forming/sim/range.h"

namespace neckline::forming {

Hardening hardening_of(const Sheet& sheet) {
  require_range("the thickness in mm", sheet.thickness_mm, 0.3, 4);
  require_range("the yield strength in MPa", sheet.yield_mpa, 20, 2000);
  require_range("the tensile strength in MPa", sheet.tensile_mpa, 1.02 * sheet.yield_mpa, 3000);
  require_range("the hardening exponent n", sheet.n, 0.03, 0.6);
  require_range("the rate exponent m", sheet.m, 0, 0.05);
  require_range("r0", sheet.r0, 0.3, 3.5);
  require_range("r90", sheet.r90, 0.3, 3.5);
  require_range("Young's modulus in MPa", sheet.young_mpa, 40'000, 250'000);
  require_range("the thinning at fracture", sheet.fracture_thinning, 0.05, 1.3);
  require_range("the ageing", sheet.ageing, 0, 0.15);
  require_range("the saturation", sheet.saturation, 0, 1);
  if (sheet.yield_exponent != 2 && sheet.yield_exponent != 8) throw UsageError("the yield exponent must be 2 or 8");

  // Considère: the load peaks at strain n - offset, so tensile = strength * n^n * exp(offset - n).
  double strength = 0, offset = 0;
  for (int round = 0; round < 100; ++round) {
    strength = sheet.tensile_mpa * std::exp(sheet.n - offset) / std::pow(sheet.n, sheet.n);
    offset = std::pow(sheet.yield_mpa / strength, 1 / sheet.n);
  }
  // Voce's law has the same stress there, and a slope equal to it.
  const double uniform = std::max(sheet.n - offset, 1e-3), peak = sheet.tensile_mpa * std::exp(uniform);
  double low = 1e-2, high = 1e4;
  for (int round = 0; round < 60; ++round) {
    const double decay = std::sqrt(low * high);
    (peak / decay * std::expm1(decay * uniform) < peak - sheet.yield_mpa ? low : high) = decay;
  }
  const double ceiling = peak * (1 + 1 / low);
  return {.strength = static_cast<float>((1 - sheet.saturation) * strength),
          .offset = static_cast<float>(std::max(offset, 1e-6)),
          .n = static_cast<float>(sheet.n),
          .m = static_cast<float>(sheet.m),
          .ceiling = static_cast<float>(sheet.saturation * ceiling),
          .reserve = static_cast<float>(sheet.saturation * (ceiling - sheet.yield_mpa)),
          .decay = static_cast<float>(low)};
}

std::span<const PublishedSheet> published_sheets() {
  // Strengths are the middles of the published ranges. The paper gives no m, modulus or fracture strain: those are
  // ours, typical of each grade. DX54D's saturation brings its narrow specimens' minor strain nearest to the
  // measured.
  const auto dx54d = [](double thickness_mm) {
    return Sheet{.material = "DX54D",
                 .thickness_mm = thickness_mm,
                 .yield_mpa = 167,
                 .tensile_mpa = 310,
                 .n = 0.23,
                 .m = 0.012,
                 .r0 = 1.80,
                 .r90 = 2.22,
                 .fracture_thinning = 0.9,
                 .saturation = 1};
  };
  const Sheet dp800{.material = "DP800",
                    .yield_mpa = 465,
                    .tensile_mpa = 786,
                    .n = 0.16,
                    .m = 0.005,
                    .r0 = 0.76,
                    .r90 = 0.90,
                    .fracture_thinning = 0.55};
  const Sheet aa6014{.material = "AA6014",
                     .yield_mpa = 141,
                     .tensile_mpa = 241,
                     .n = 0.24,
                     .m = 0.001,
                     .r0 = 0.69,
                     .r90 = 0.67,
                     .young_mpa = 70'000,
                     .fracture_thinning = 0.6,
                     .yield_exponent = 8};
  static const std::vector<PublishedSheet> sheets{
      {"DX54D-0.75", dx54d(0.75), 160, 40, 1.0, {30, 70, 100, 120, 145, 155, 245}, 0},
      {"DX54D-2.00", dx54d(2), 80, 20, 1.5, {30, 70, 100, 115, 150, 158, 245}, 0},
      {"DP800", dp800, 160, 40, 1.0, {30, 70, 90, 105, 125, 245}, 0.015},
      {"AA6014", aa6014, 55, 15, 1.0, {30, 70, 100, 120, 140, 245}, 0.005}};
  return sheets;
}

}  // namespace neckline::forming
