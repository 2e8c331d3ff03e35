#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/base/instruction_set.h"
#include "engine/base/random.h"
#include "io/stage_source.h"

namespace neckline::forming {

/// An undeformed place on the sheet, in mm.
using Place = std::array<double, 2>;

/// `solid` is a flat patch of solid elements. The others are membranes.
enum class Tool : std::uint8_t { nakajima, marciniak, tensile, solid };
inline constexpr auto kToolNames = std::to_array({"nakajima", "marciniak", "tensile", "solid"});

/// Everything about a virtual test except its sheet and its camera.
struct Rig {
  Tool tool = Tool::nakajima;
  double width_mm = 50;
  double mesh_mm = 0.8;
  /// The speed of the punch, or of the grips away from each other. The distance that they move is the "travel".
  double speed_mm_s = 1;
  double friction = 0.015;
  /// Standard deviation of the initial thickness, or in a solid of the strength, as a share. Necks start from it.
  double roughness = 0.005;
  /// In a membrane: the Gaussian over which the thickness that carries the load is averaged, in thicknesses.
  double averaging = 0.5;
  /// In a solid: the ratio of minor to major strain that its edges are held to. They are free without it.
  std::optional<double> strain_ratio;
  InstructionSet instruction_set = best_instruction_set();
};

/// A random field of unit variance and about 1 mm of correlation. A sum of waves, so the same on any mesh.
class Roughness {
 public:
  explicit Roughness(Random random);
  [[nodiscard]] double at(Place place) const;

 private:
  struct Wave {
    double x, y, phase;
  };
  std::array<Wave, 512> waves_{};
};

/// An explicit finite-element solution. Time is counted in steps, so a velocity is a displacement per step.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Moves on by about a micrometre of travel. Throws if the solution diverges.
  virtual void step() = 0;
  /// The nodes of the outer face that the cameras can see, row by row, at a travel within the last step.
  [[nodiscard]] virtual std::vector<io::Point> surface_at(double travel_mm) const = 0;
  /// The force of the punch, or on one grip, in N. NaN if the solver does not know it.
  [[nodiscard]] virtual double tool_force() const { return NAN; }

  [[nodiscard]] int surface_columns() const { return surface_columns_; }
  [[nodiscard]] double travel_mm() const { return travel_mm_; }
  [[nodiscard]] double peak_thinning() const { return peak_thinning_; }
  [[nodiscard]] Place thinnest_place() const { return thinnest_place_; }

 protected:
  Solver(const Rig& rig, double longest_step_mm);

  /// Advances the travel. Returns true whenever the masses are due to be scaled anew.
  bool begin_step();
  /// Whether it is time to look for the thinnest place, and to call `slow_down_for`.
  [[nodiscard]] bool survey_is_due() const;
  /// The tool slows as strain concentrates, so that inertia does not hold the neck back. The rate is in 1/s.
  void slow_down_for(double fastest_rate);
  [[nodiscard]] float step_seconds() const { return static_cast<float>(step_mm_ / speed_mm_s_); }
  /// How many steps' motion lies between `travel_mm` and now.
  [[nodiscard]] float steps_since(double travel_mm) const;

  int surface_columns_ = 0;
  long steps_ = 0;
  double travel_mm_ = 0, step_mm_ = 0, peak_thinning_ = 0;
  Place thinnest_place_{};

 private:
  double speed_mm_s_, longest_step_mm_, wanted_step_mm_;
};

}  // namespace neckline::forming
