#pragma once

#include <memory>

#include "forming/sim/solver.h"

namespace neckline::forming {

/// The key in `Recording::simulation` that marks a solver's own surface, which no camera has seen yet.
inline constexpr const char* kSurfaceColumns = "surface_columns";
inline bool is_surface(const io::Recording& recording) { return recording.simulation.contains(kSurfaceColumns); }

/// Cameras see, and meshes are fine, this far from the centre, in mm.
inline constexpr double kFieldHalfWidth = 23;

struct Camera {
  double spacing_mm = 0.55;
  /// The side of a facet, over which positions and so strains are averaged, in spacings. This is 19 pixels at a
  /// step of 15.
  double facet = 1.27;
  /// Standard deviation of a position in the plane; out of the plane it is twice that.
  double noise_mm = 0.0003;
  /// Shares of the points that, in one stage, are lost, or off by up to 0.03 mm.
  double dropout = 0.0002, outliers = 0;
  double frame_rate_hz = 40;
  /// The number of stages: the undeformed sheet, the last ones before the crack or the stop, and the cracked sheet.
  int stages = 160;
  /// The travel at which the test is stopped, if it has not cracked by then.
  double stop_mm = HUGE_VAL;
  /// The angle of the rows of facets to the rolling direction, and the position of one facet.
  double angle_rad = 0;
  Place origin{};
  /// The field of view.
  Place lowest{-kFieldHalfWidth, -kFieldHalfWidth}, highest{kFieldHalfWidth, kFieldHalfWidth};
  /// How many of the stages show the cracked sheet. In each, the lost facets reach further across the shaft.
  int cracked_stages = 1;
  /// The Gaussian by which the DIC system filters the displacements.
  double smoothing_mm = 0;
  /// The travel between the stages that come before the last `stages`; 0 records none of them.
  double early_step_mm = 0;
  /// The facets are lost this far from the crack, which also grows by this much in each stage.
  double crack_reach_mm = 4;
};

/// Throws `UsageError` for a camera that makes no sense.
void check(const Camera& camera);

/// Measures a solver's surface as DIC does: a grid of facets, each the mean position of a patch of sheet, with
/// noise that neighbours share because their patches overlap. Strain is left to the reader, as with a real export.
class VirtualDic final : public io::StageSource {
 public:
  VirtualDic(std::shared_ptr<const io::StageSource> surface, const Camera& camera, Random random);

  [[nodiscard]] io::Stage read(int stage) const override;
  /// The stages from this one on show the crack.
  [[nodiscard]] int valid_stages() const { return valid_stages_; }

  struct Share {
    int node;
    float weight;
  };

 private:
  struct Facet {
    int pixel;
    std::vector<Share> shares;
  };

  void place_facets();
  void plan_stages();
  void add_noise(io::Stage& stage, Random& random) const;
  void smooth(io::Stage& stage) const;
  void add_faults(io::Stage& stage, Random random) const;

  std::shared_ptr<const io::StageSource> surface_;
  Camera camera_;
  Random random_;
  /// The size of the lattice of facets.
  int columns_ = 0, rows_ = 0;
  std::vector<Facet> facets_;
  int valid_stages_ = 0;
};

}  // namespace neckline::forming
