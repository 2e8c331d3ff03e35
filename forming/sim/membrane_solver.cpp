#include "forming/sim/membrane_solver.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "forming/sim/range.h"
#include "forming/sim/virtual_dic.h"

namespace neckline::forming {
namespace {

constexpr double kLongestStepMm = 1e-3;
constexpr int kThicknessInterval = 8;

/// Barlat and Lian's p, for which a pull at 45 degrees has the Lankford coefficient `r45`.
double barlat_p(double c, double h, double r45) {
  double low = 0.3, high = 3;
  for (int round = 0; round < 50; ++round) {
    // Under a unit pull, x, y and xy are each a half. The common factor of the gradient drops out.
    const double p = (low + high) / 2, k1 = (1 + h) / 4, gap = (1 - h) / 4, k2 = std::hypot(gap, p / 2);
    const double sum = (2 - c) * std::pow(k1 + k2, 7), difference = (2 - c) * std::pow(k1 - k2, 7);
    const double by_k1 = sum + difference, by_k2 = sum - difference + 256 * c * std::pow(k2, 7);
    const double length = by_k1 * k1 + by_k2 * k2, thinning = 2 * (by_k1 * k1 + by_k2 * gap * gap / k2);
    (length / thinning - 1 < r45 ? low : high) = p;
  }
  return low;
}

Membrane::Material material_of(const Sheet& sheet) {
  const Hardening hardening = hardening_of(sheet);
  const double h = sheet.r0 / (1 + sheet.r0);
  const double f = h / sheet.r90;
  // Data sheets seldom give r45; it is taken as the mean of the other two.
  const double r45 = (sheet.r0 + sheet.r90) / 2;
  const double across = sheet.r90 / (1 + sheet.r90), barlat_c = 2 * std::sqrt(h * across),
               barlat_h = std::sqrt(h / across);
  return {.plane_modulus = static_cast<float>(sheet.young_mpa / (1 - kPoisson * kPoisson)),
          .poisson = static_cast<float>(kPoisson),
          .shear_modulus = static_cast<float>(sheet.young_mpa / (2 + 2 * kPoisson)),
          .hill_yy = static_cast<float>(f + h),
          .hill_xy = static_cast<float>(-h),
          .hill_shear = static_cast<float>((2 * r45 + 1) * (f + 1 - h)),
          .barlat_c = static_cast<float>(sheet.yield_exponent == 8 ? barlat_c : 0),
          .barlat_h = static_cast<float>(barlat_h),
          .barlat_shear = static_cast<float>(std::pow(barlat_p(barlat_c, barlat_h, r45), 2)),
          .hardening = hardening,
          .ageing = static_cast<float>(sheet.ageing)};
}

std::array<int, 3> triangle_nodes(int cell, int half, int columns) {
  const std::array corner{cell, cell + 1, cell + columns + 1, cell + columns};
  const int turn = cell % 2;
  return {corner[turn], corner[(turn + half + 1) % 4], corner[(turn + half + 2) % 4]};
}

Membrane empty_membrane(const Blank& blank) {
  constexpr int kWidestVector = 16;
  const Values zeros(blank.nodes() + 2 * (blank.columns() + kWidestVector));
  const Vectors vectors{zeros, zeros, zeros};
  const Membrane::Triangles triangles{zeros, zeros, zeros, zeros, zeros, zeros,
                                      zeros, zeros, zeros, zeros, zeros, zeros};
  Membrane membrane;
  membrane.columns = blank.columns();
  membrane.nodes = blank.nodes();
  membrane.cells = blank.nodes() - blank.columns();
  membrane.position = membrane.lost_digits = membrane.velocity = membrane.force = vectors;
  membrane.triangles = {triangles, triangles};
  membrane.inverse_mass = membrane.share_in_row = membrane.share_in_column = zeros;
  membrane.thickness.assign(zeros.size(), 1);
  return membrane;
}

Place cell_centre(const Blank& blank, int cell) {
  const Place a = blank.position(cell);
  const Place b = blank.position(cell + blank.columns() + 1);
  return {(a[0] + b[0]) / 2, (a[1] + b[1]) / 2};
}

void add_cell(Membrane& membrane, const Blank& blank, int cell, double thickness_mm) {
  for (int half = 0; half < 2; ++half) {
    const auto nodes = triangle_nodes(cell, half, blank.columns());
    const Place a = blank.position(nodes[0]), b = blank.position(nodes[1]), c = blank.position(nodes[2]);
    const double twice_area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    Membrane::Triangles& triangles = membrane.triangles[half];
    triangles.b_x[cell] = static_cast<float>((c[1] - a[1]) / twice_area);
    triangles.b_y[cell] = static_cast<float>((a[0] - c[0]) / twice_area);
    triangles.c_x[cell] = static_cast<float>((a[1] - b[1]) / twice_area);
    triangles.c_y[cell] = static_cast<float>((b[0] - a[0]) / twice_area);
    triangles.volume[cell] = static_cast<float>(thickness_mm * twice_area / 2);
  }
}

/// A membrane has no natural length, so the mesh would set the neck's width. To give it one, the load is carried on
/// a thickness that is averaged along the deformed sheet, by a Gaussian in proportion to the initial thickness.
void set_up_averaging(Membrane& membrane, double sigma_mm, double mesh_mm) {
  constexpr float kStableShare = 0.2F;
  const double variance = sigma_mm * sigma_mm;
  const Values& volume = membrane.triangles[0].volume;
  float largest = 0;
  const auto link = [&](Values& share, int stride) {
    for (int cell = 0; cell < membrane.cells; ++cell) {
      if (volume[cell] == 0 || volume[cell + stride] == 0) continue;
      double distance_squared = 0;
      for (const Values& axis : membrane.position) {
        const auto centre = [&](int of) { return (axis[of] + axis[of + membrane.columns + 1]) / 2; };
        distance_squared += std::pow(centre(cell + stride) - centre(cell), 2);
      }
      // Cells that have contracted count with their original size. Their real size would need many more passes.
      share[cell] = static_cast<float>(variance / (2 * std::max(distance_squared, mesh_mm * mesh_mm)));
      largest = std::max(largest, share[cell]);
    }
  };
  link(membrane.share_in_row, 1);
  link(membrane.share_in_column, membrane.columns);
  membrane.smoothing_passes = static_cast<int>(std::ceil(largest / kStableShare));
  for (Values* shares : {&membrane.share_in_row, &membrane.share_in_column}) {
    for (float& share : *shares) share /= static_cast<float>(std::max(membrane.smoothing_passes, 1));
  }
}

/// A Marciniak test has a carrier blank with a hole under the specimen. Here the sheet itself gets stronger
/// outwards.
double carrier_factor(Place place) { return 1 + std::min(std::pow(std::hypot(place[0], place[1]) / 40, 4), 1.0); }

}  // namespace

MembraneSolver::MembraneSolver(const Sheet& sheet, const Rig& rig, Random random)
    : Solver(rig, kLongestStepMm),
      kernels_(membrane_kernels(rig.instruction_set)),
      blank_(rig),
      membrane_(empty_membrane(blank_)),
      thickness_mm_(sheet.thickness_mm),
      averaging_mm_(rig.averaging * sheet.thickness_mm) {
  require_range("the friction coefficient", rig.friction, 0, 0.3);
  require_range("the averaging in thicknesses", rig.averaging, 0, 1);
  if (rig.strain_ratio) throw UsageError("only a solid patch can be held to a strain ratio");
  membrane_.material = material_of(sheet);
  membrane_.tool = rig.tool;
  membrane_.friction = static_cast<float>(rig.friction);

  const int columns = blank_.columns();
  for (int node = 0; node < blank_.nodes(); ++node) {
    const auto [x, y] = blank_.position(node);
    membrane_.position[0][node] = static_cast<float>(x);
    membrane_.position[1][node] = static_cast<float>(y);
    clamped_.push_back(std::hypot(x, rig.tool == Tool::tensile ? 0 : y) > kLockBeadRadius - 1e-6);
    // With room for the facets at the rim of the field.
    const double y_in_shaft = blank_.position(node - node % columns + columns / 2)[1];
    if (std::max(std::abs(x), std::abs(y_in_shaft)) < kFieldHalfWidth + 1 + 1.5 * rig.mesh_mm)
      surface_nodes_.push_back(node);
  }
  surface_columns_ = static_cast<int>(std::ranges::count(surface_nodes_, surface_nodes_.front() / columns,
                                                         [&](int node) { return node / columns; }));
  const Roughness roughness(random);
  for (int cell = 0; cell < membrane_.cells; ++cell) {
    if (cell % columns == columns - 1) continue;
    const Place centre = cell_centre(blank_, cell);
    add_cell(membrane_, blank_, cell,
             sheet.thickness_mm * (1 + rig.roughness * roughness.at(centre)) *
                 (rig.tool == Tool::marciniak ? carrier_factor(centre) : 1));
  }
}

void MembraneSolver::step() {
  if (begin_step()) {
    scale_masses();
    set_up_averaging(membrane_, averaging_mm_, blank_.mesh_mm());
  }
  kernels_.move_nodes(membrane_, static_cast<float>(travel_mm_), static_cast<float>(step_mm_));
  kernels_.update_stresses(membrane_, step_seconds());
  if (steps_ % kThicknessInterval == 0) kernels_.update_thickness(membrane_);
  if (survey_is_due()) survey();
}

void MembraneSolver::survey() {
  float fastest = 0;
  int thinnest = 0;
  for (int cell = 0; cell < membrane_.cells; ++cell) {
    if (membrane_.triangles[0].volume[cell] == 0) continue;
    if (!(membrane_.thickness[cell] > 0)) {
      throw NumericError(text("the virtual test diverged at {:.1f} mm of travel", travel_mm_));
    }
    if (membrane_.thickness[cell] < membrane_.thickness[thinnest]) thinnest = cell;
    fastest = std::max(fastest, membrane_.triangles[0].rate[cell]);
  }
  peak_thinning_ = -std::log(membrane_.thickness[thinnest]);
  thinnest_place_ = blank_.position(thinnest);
  slow_down_for(fastest);
}

/// Gives each node the least mass that keeps a step stable. The test is quasi-static, so the mass is free to
/// choose.
void MembraneSolver::scale_masses() {
  // A triangle's stiffness is at most modulus * thickness * (sum of squared edges) / (4 area); stability asks for a
  // quarter of that as mass on each corner.
  constexpr double kMargin = 1.1;
  std::vector<double> mass(membrane_.nodes);
  for (int cell = 0; cell < membrane_.cells; ++cell) {
    for (int half = 0; half < 2; ++half) {
      const Membrane::Triangles& triangles = membrane_.triangles[half];
      if (triangles.volume[cell] == 0) continue;
      const auto nodes = triangle_nodes(cell, half, membrane_.columns);
      std::array<double, 3> squared{};
      for (int edge = 0; edge < 3; ++edge) {
        for (const Values& axis : membrane_.position) {
          squared[edge] += std::pow(axis[nodes[edge]] - axis[nodes[(edge + 1) % 3]], 2);
        }
      }
      const double area_squared =
          (4 * squared[0] * squared[1] - std::pow(squared[0] + squared[1] - squared[2], 2)) / 16;
      const double volume =
          triangles.volume[cell] * std::max(triangles.stretch[cell] * membrane_.thickness[cell], 1.0F);
      const double stiffness =
          membrane_.material.plane_modulus * volume * (squared[0] + squared[1] + squared[2]) / (4 * area_squared);
      for (const int node : nodes) mass[node] += kMargin * stiffness / 4;
    }
  }
  for (int node = 0; node < membrane_.nodes; ++node) {
    membrane_.inverse_mass[node] = clamped_[node] ? 0 : static_cast<float>(1 / mass[node]);
  }
}

std::vector<io::Point> MembraneSolver::surface_at(double travel_mm) const {
  const float back = steps_since(travel_mm);
  const auto at = [&](int node) {
    const auto along = [&](int axis) {
      return membrane_.position[axis][node] - back * membrane_.velocity[axis][node];
    };
    return Eigen::Vector3f(along(0), along(1), along(2));
  };
  std::vector<io::Point> surface;
  surface.reserve(surface_nodes_.size());
  const int columns = membrane_.columns;
  for (const int node : surface_nodes_) {
    // At the free edges, the node itself stands in for its missing neighbour.
    const int below = node >= columns ? node - columns : node,
              above = node < membrane_.cells ? node + columns : node;
    const Eigen::Vector3f normal = (at(node + 1) - at(node - 1)).cross(at(above) - at(below)).normalized();
    const Values& cells = membrane_.thickness;
    const float thickness =
        (cells[below - 1] + cells[below] + cells[above - columns - 1] + cells[above - columns]) / 4;
    const Eigen::Vector3f point = at(node) + normal * (thickness * static_cast<float>(thickness_mm_ / 2));
    surface.push_back({point[0], point[1], point[2]});
  }
  return surface;
}

double MembraneSolver::tool_force() const {
  double sum = 0;
  if (membrane_.tool == Tool::tensile) {
    for (int node = 0; node < membrane_.nodes; node += membrane_.columns) sum += membrane_.force[0][node];
    return sum;
  }
  // Within the die's opening only the punch holds the sheet up.
  const Vectors& position = membrane_.position;
  for (int node = 0; node < membrane_.nodes; ++node) {
    if (position[0][node] * position[0][node] + position[1][node] * position[1][node] <
        kDieOpeningRadius * kDieOpeningRadius)
      sum -= membrane_.force[2][node];
  }
  return sum;
}

}  // namespace neckline::forming
