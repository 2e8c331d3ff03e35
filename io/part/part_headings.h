#pragma once

// What one heading of a part's table means, in the words of each solver.

#include <cstdint>
#include <string>
#include <string_view>

#include "io/part/part_source.h"

namespace neckline::io {

struct PartHeading {
  enum class Role : std::uint8_t {
    none,
    id,
    sheet,
    // From the coarsest count of steps to the finest.
    operation,
    frame,
    time,
    /// A bare `t`, which may be a time, a thickness or a layer.
    unclear_t,
    layer,
    spot,
    alive,
    deleted,
    /// A DIC system's mark: the point is lost if it is negative.
    quality,
    x,
    y,
    z,
    thickness,
    initial_thickness,
    major,
    minor,
    thinning,
    // In the order of a `Tensor`.
    exx,
    eyy,
    ezz,
    exy,
    eyz,
    ezx,
    /// It seems to hold a strain, but it is unclear which.
    unknown_strain
  };

  Role role = Role::none;
  /// The unit of a length, or the measure of a strain in the words of `read_strain_words`.
  std::string unit;
  /// The other words of a strain's heading. Columns with the same words belong together.
  std::string qualifier;
  /// Of two columns for one role, the higher rank is read.
  int rank = 0;
  /// For thinning: whether it is a strain like the others, and so negative where the sheet thins.
  bool is_thickness_strain = false;
  bool is_abaqus = false;
};

PartHeading read_part_heading(std::string_view heading);

/// The place through the thickness that a text names, as in `Layer`.
float layer_named(std::string_view words);

}  // namespace neckline::io
