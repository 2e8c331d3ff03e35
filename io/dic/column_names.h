#pragma once

// What the headings of a table mean, in each system's words.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace neckline::io {

enum class Quantity : std::uint8_t {
  id,
  // Deformed or undeformed, as the system has it.
  x,
  y,
  z,
  // Displacement.
  u,
  v,
  w,
  // Deformed positions, in a table that also has undeformed ones.
  x_deformed,
  y_deformed,
  z_deformed,
  major,
  minor,
  // Of either sign.
  thinning,
  exx,
  eyy,
  exy,
  time,
  travel,
  stage,
  // Counts the stages of a history, and the rows of a stage.
  index,
  // A point is lost if one of these two is negative,
  sigma,
  match,
  // or if one of these is low: with its reference image, with the other camera's, and with that camera's later one.
  correlation,
  stereo_correlation,
  cross_correlation
};
inline constexpr int kQuantities = static_cast<int>(Quantity::cross_correlation) + 1;

constexpr bool is_length(Quantity q) {
  return (q >= Quantity::x && q <= Quantity::z_deformed) || q == Quantity::travel;
}
constexpr bool is_strain(Quantity q) { return q >= Quantity::major && q <= Quantity::exy; }

struct Heading {
  std::optional<Quantity> quantity;
  /// In lower case, from brackets after the name. For a strain it also holds the measure, if the name gives one.
  std::string unit;
  /// The system that alone uses this name; else empty.
  std::string_view system;
  bool undeformed = false;
  /// Of two columns for one quantity, the higher rank is read: millimetres before pixels.
  int rank = 0;
};

/// Ignores letter case, spaces and punctuation.
Heading read_heading(std::string_view cell);
/// A unit as it stands alone in a cell, with or without brackets.
std::string read_unit(std::string_view cell);

bool is_pixel_unit(std::string_view unit);
/// Nothing for an unknown unit.
std::optional<double> millimetres_per(std::string_view unit);
std::optional<double> seconds_per(std::string_view unit);

}  // namespace neckline::io
