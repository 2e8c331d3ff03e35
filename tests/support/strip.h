#pragma once

#include "forming/specimen/specimen.h"
#include "tests/support/motion.h"

namespace neckline::testing {

inline forming::FieldSequence fields_of(int stages, const Motion::Law& law) {
  return forming::FieldSequence(std::make_shared<Motion>(stages, law));
}

inline forming::Specimen strip(int stages = 81, const Motion::Law& law = necking_strip, double thickness_mm = 1.2) {
  return {std::make_shared<Motion>(stages, law), {.thickness_mm = thickness_mm, .punch_speed_mm_s = 1}};
}

/// A band 2 mm wide at x = 3 mm strains by 0.004 a stage. From stage 40 on the rest loses 2 % of that each stage,
/// so a third is left at stage 73⅓, where the band has 0.293, and a tenth at 85.
inline io::Point fading_flanks(double x, double y, int stage) {
  const double core = std::exp(0.004 * stage), lag = 0.004 * 0.01 * std::pow(std::max(stage - 40, 0), 2);
  const double rest = core / std::exp(lag);
  return point(rest * x + (core - rest) * std::clamp(x - 3, -1.0, 1.0), y);
}

/// The same band, but from stage 40 on the rest keeps half of its rate, as between grooves side by side. The band
/// is 6 % deep at stage 71, where it has 0.284.
inline io::Point steady_groove(double x, double y, int stage) {
  const double core = std::exp(0.004 * stage), rest = core / std::exp(0.002 * std::max(stage - 40, 0));
  return point(rest * x + (core - rest) * std::clamp(x - 3, -1.0, 1.0), y);
}

/// With a crack after its last stage.
inline forming::Specimen cracked_strip(int stages, const Motion::Law& law) {
  return {std::make_shared<Motion>(stages + 1, law),
          {.thickness_mm = 1.2, .punch_speed_mm_s = 1, .last_stage = stages - 1}};
}

}  // namespace neckline::testing
