#pragma once

// Random sheets, tools and cameras, like those that labs use. docs/simulation.md lists the ranges.

#include "forming/sim/simulation.h"
#include "forming/sim/true_onset.h"

namespace neckline::forming {

/// A sheet and a rig. `solid` takes the solid solver, and else a membrane with any tool.
VirtualTest draw_test(bool solid, Random random);

/// Solves drawn tests until one cracks where the cameras can see it.
std::shared_ptr<const io::StageSource> solve_random_test(bool solid, Random random);

/// A camera for a solved test, with the neck in view and with stages from before its onset.
Camera draw_camera(const io::Recording& surface, Random random);

/// Enough stages to begin well before the onset, and at least as early as the methods' windows do.
int stages_for(const io::Recording& surface, double frame_rate_hz);

}  // namespace neckline::forming
