#pragma once

// The inner loops of the solid solver: a box of equal hexahedra with one integration point each, of von Mises
// metal. Node (i, j, k) has the index (k * rows + j) * columns + i, and so has the cell whose lowest corner it is.

#include "engine/base/instruction_set.h"
#include "forming/sim/hardening.h"

namespace neckline::forming {

struct Solid {
  int columns = 0, rows = 0, nodes = 0, cells = 0;
  /// The size of an undeformed cell.
  std::array<float, 3> size_mm{};
  float bulk_modulus = 0, shear_modulus = 0;
  Hardening hardening{};

  Vectors position, lost_digits, velocity, force;
  /// Per axis; 0 where the node's motion along it is given.
  Vectors inverse_mass;

  /// 0 for a cell that is not part of the box.
  Values volume, strength_factor, strain, rate;
  /// Cauchy stress: xx, yy, zz and yz, zx, xy.
  Vectors normal_stress, shear_stress;
  /// The sum over the axes of 1 / (deformed size)², which sets the least stable mass.
  Values fineness;

  [[nodiscard]] int corner(int index) const {
    return index % 2 + index / 2 % 2 * columns + index / 4 * columns * rows;
  }
};

struct SolidKernels {
  void (*update_stresses)(Solid&, float step_seconds);
  /// Nodes whose motion is given move by their coordinate times `strain_step`.
  void (*move_nodes)(Solid&, const std::array<float, 3>& strain_step);
};

SolidKernels solid_kernels(InstructionSet set);

}  // namespace neckline::forming
