#pragma once

#include "forming/field/material_grid.h"

namespace neckline::forming {

/// Throws `InputError` if the undeformed sheet is too small to be in mm, or is a dome already, so that strains
/// counted from it would be too low. `start` is stage 0, whose exported strains may reach back before the dome.
void check_reference(const MaterialGrid& grid, const std::vector<io::Point>& reference, const StrainField& start);

}  // namespace neckline::forming
