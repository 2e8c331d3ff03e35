#pragma once

// Strain on a regular grid that is fixed to the undeformed sheet.
//
// Each node fits a plane, by weighted least squares, to the positions of the tracked points within 1.5 pitches. The
// plane's slopes are the two tangent vectors of the sheet there. Their Gram matrix C, against the same matrix G of
// the undeformed sheet, gives the principal stretches as the roots of det(C - stretch² G) = 0. So rigid motion,
// tilt and a curved start all drop out. On a regular export this is a central difference, averaged across three
// rows.

#include <array>
#include <vector>

#include "forming/field/image.h"
#include "forming/field/outliers.h"
#include "forming/field/stencil_kernel.h"
#include "io/stage_source.h"

namespace neckline::forming {

/// True strains of one stage.
struct StrainField {
  Image major, minor;
  /// Nodes that lack one of their points, or have no value at all, though they lie on the specimen.
  Region disturbed;
  /// The points that were measured, and those among them that were dropped as outliers.
  int valid_points = 0, outliers = 0;
  /// How far the highest part of the sheet has left its undeformed plane.
  double dome_height = 0;

  [[nodiscard]] Image thinning() const;
  /// Erases the values of `nodes`, given in rising order, and lists them as disturbed.
  void lose(const Region& nodes);
};

class MaterialGrid {
 public:
  /// The pitch is the spacing of the points, but no finer than `finest_pitch`.
  MaterialGrid(std::vector<io::Point> reference, double finest_pitch, int threads = 1);

  /// Whether each point lies on a node, as in a regular export.
  [[nodiscard]] bool fits_points() const;
  /// Shifts the grid by less than a pitch, so that the point nearest to `spot` lies on a node.
  void align_at(Spot spot);

  [[nodiscard]] const std::vector<io::Point>& reference() const { return reference_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] double pitch() const { return pitch_; }
  [[nodiscard]] double point_spacing() const { return spacing_; }
  [[nodiscard]] const std::array<double, 3>& normal() const { return normal_; }
  /// In the input's own undeformed axes.
  [[nodiscard]] std::array<double, 3> position_of(Spot spot) const;
  /// The same position, relative to the first node.
  [[nodiscard]] std::array<double, 3> offset_of(Spot spot) const;

  [[nodiscard]] StrainField strains(const io::Stage& stage) const;
  /// x, y and z of each node; NaN where it lacks a point.
  [[nodiscard]] std::array<Image, 3> positions(const io::Stage& stage) const;

 private:
  void fit_plane();
  /// Finds the spacing and each point's neighbours. If the points lie in rows, it turns the axes along them.
  void follow_lattice();
  void project();
  void build_stencils();
  /// No taps if `points` do not surround the node well enough.
  [[nodiscard]] Stencil fit_stencil(int node, const std::vector<int>& points) const;
  [[nodiscard]] double dome_height(const io::Stage& stage) const;

  std::vector<io::Point> reference_;
  /// For building the stencils.
  int threads_;
  std::vector<std::array<double, 2>> in_plane_;
  std::array<double, 3> origin_{}, axis_x_{}, axis_y_{}, normal_{};
  double spacing_ = 0, pitch_ = 0;
  int width_ = 0, height_ = 0;
  std::vector<Stencil> stencils_;
  OutlierTest outlier_test_;
};

}  // namespace neckline::forming
