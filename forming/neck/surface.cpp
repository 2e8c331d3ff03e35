#include "forming/neck/surface.h"

#include <Eigen/Cholesky>
#include <Eigen/Geometry>
#include <algorithm>

#include "forming/field/region.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

using Position = Eigen::Vector3d;
using Positions = std::array<Image, 3>;

constexpr double kProfileStepMm = 0.5, kDomeFromMm = 3, kProfileReachMm = 7;
/// A profile is the mean of three lines this far apart.
constexpr double kLineGapMm = 1;

Position position_at(const Positions& positions, Spot spot) {
  // Unlike a strain, a position cannot be interpolated from one side only.
  const auto x = static_cast<int>(std::floor(spot.x)), y = static_cast<int>(std::floor(spot.y));
  const Image& any = positions[0];
  if (std::isnan(any.at(x, y) + any.at(x + 1, y) + any.at(x, y + 1) + any.at(x + 1, y + 1)))
    return Position::Constant(NAN);
  return {sample(positions[0], spot), sample(positions[1], spot), sample(positions[2], spot)};
}

Position position_of(const Positions& positions, int node) {
  return {positions[0][node], positions[1][node], positions[2][node]};
}

/// Least squares for position = origin + x * tangent + y * other tangent, in undeformed mm from `centre`.
struct TangentPlane {
  TangentPlane(const Positions& positions, const Region& nodes, Spot centre, double pitch_mm) {
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero(), sums = Eigen::Matrix3d::Zero();
    for (const int node : nodes) {
      const Spot at = positions[0].spot(node);
      const Position terms(1, (at.x - centre.x) * pitch_mm, (at.y - centre.y) * pitch_mm);
      moments += terms * terms.transpose();
      sums += position_of(positions, node) * terms.transpose();
    }
    const Eigen::Matrix3d fit = sums * moments.inverse();
    origin = fit.col(0);
    x = fit.col(1);
    y = fit.col(2);
  }

  [[nodiscard]] Position normal() const { return x.cross(y).normalized(); }
  /// NaN if the points do not move.
  [[nodiscard]] double stretch_angle_rad() const {
    constexpr double kLeastStretch = 1.01;
    if (!(std::max(x.norm(), y.norm()) > kLeastStretch)) return NAN;
    return std::atan2(2 * x.dot(y), x.squaredNorm() - y.squaredNorm()) / 2;
  }

  Position origin, x, y;
};

Profile profile_of(const Positions& positions, const NeckCore& core, double pitch_mm) {
  Profile profile;
  std::vector<Position> points;
  Position along = Position::Zero();
  constexpr int kSteps = static_cast<int>(kProfileReachMm / kProfileStepMm);
  for (int step = -kSteps; step <= kSteps; ++step) {
    const auto on_line = [&](int line) {
      return position_at(positions, core.beside(line * kLineGapMm / pitch_mm, step * kProfileStepMm / pitch_mm));
    };
    const Position left = on_line(-1), right = on_line(1), mean = (left + on_line(0) + right) / 3;
    if (mean.hasNaN()) continue;
    points.push_back(mean);
    profile.place_mm.push_back(step * kProfileStepMm);
    along += right - left;
  }
  if (points.size() < 2) return {};
  const Position chord = (points.back() - points.front()).normalized(), up = chord.cross(along).normalized();
  for (const Position& point : points) {
    profile.distance_mm.push_back((point - points.front()).dot(chord));
    profile.height_mm.push_back((point - points.front()).dot(up));
  }
  const double neck = stats::interpolate(profile.distance_mm, stats::index_reaching(profile.place_mm, 0));
  for (double& distance : profile.distance_mm) distance -= neck;
  return profile;
}

}  // namespace

stats::Parabola Profile::parabola(double from_mm, double to_mm) const {
  std::vector<double> x, y;
  for (std::size_t i = 0; i < place_mm.size(); ++i) {
    if (std::abs(place_mm[i]) < from_mm || std::abs(place_mm[i]) > to_mm) continue;
    x.push_back(distance_mm[i]);
    y.push_back(height_mm[i]);
  }
  return !x.empty() && x.front() < 0 && x.back() > 0 ? stats::fit_parabola(x, y) : stats::Parabola();
}

stats::Parabola Profile::dome() const { return parabola(kDomeFromMm, kProfileReachMm); }

double Profile::depth_mm() const { return dome().at(0) - parabola(0, kProfileStepMm).at(0); }

bool Profile::curved() const { return 2 * std::abs(dome().a) > 1.0 / 200; }

std::vector<Profile> neck_profiles(const FieldSequence& fields, const NeckCore& core, int first_stage, int count) {
  std::vector<int> stages;
  for (int left = count - 1; left >= 0; --left) {
    const int back =
        std::max(left, static_cast<int>((fields.last() - first_stage) * std::pow(left / (count - 1.0), 2)));
    const int stage = fields.last() - back;
    if (stage >= first_stage && (stages.empty() || stage > stages.back())) stages.push_back(stage);
  }
  std::vector<Profile> profiles = fields.in_parallel(static_cast<int>(stages.size()), [&](int i) {
    Profile profile = profile_of(fields.positions(stages[i]), core, fields.grid().pitch());
    profile.stage = stages[i];
    return profile;
  });
  std::erase_if(profiles, [](const Profile& profile) { return std::isnan(profile.depth_mm()); });
  if (profiles.empty() ||
      (profiles.back().curved() ? profiles.back().dome().a < 0 : profiles.back().depth_mm() > 0))
    return profiles;
  for (Profile& profile : profiles)
    std::ranges::transform(profile.height_mm, profile.height_mm.begin(), std::negate<>());
  return profiles;
}

SurfaceOrientation orientation_at(const FieldSequence& fields, Spot spot, int stage) {
  constexpr double kRadiusMm = 5;
  const MaterialGrid& grid = fields.grid();
  const Positions positions = fields.positions(stage);
  const TangentPlane plane(positions, disc(positions[0], spot, kRadiusMm / grid.pitch()), spot, grid.pitch());
  return {.stretch_angle_rad = plane.stretch_angle_rad(),
          .tilt_rad = std::acos(std::min(std::abs(plane.normal().dot(Position(grid.normal().data()))), 1.0))};
}

Curvature curvature_at(const FieldSequence& fields, const NeckCore& core, int stage) {
  constexpr double kRadiusMm = 9, kGrooveMm = 2;
  constexpr std::size_t kLeastPoints = 12;
  const Positions positions = fields.positions(stage);
  const double pitch = fields.grid().pitch();
  Region around = disc(positions[0], core.centre, kRadiusMm / pitch);
  std::erase_if(around,
                [&](int node) { return std::abs(core.across(positions[0].spot(node))) < kGrooveMm / pitch; });
  if (around.size() < kLeastPoints) return {};
  const TangentPlane plane(positions, around, core.centre, pitch);
  const double angle = plane.stretch_angle_rad();
  if (std::isnan(angle)) return {};
  const Position normal = plane.normal(),
                 major = (std::cos(angle) * plane.x + std::sin(angle) * plane.y).normalized(),
                 minor = normal.cross(major);

  // Height over deformed distances, since the neck stretches undeformed ones unevenly.
  using Terms = Eigen::Matrix<double, 6, 1>;
  Eigen::Matrix<double, 6, 6> products = Eigen::Matrix<double, 6, 6>::Zero();
  Terms heights = Terms::Zero();
  for (const int node : around) {
    const Position offset = position_of(positions, node) - plane.origin;
    const double u = offset.dot(major), v = offset.dot(minor);
    const Terms terms(u * u / 2, v * v / 2, u * v, u, v, 1);
    products += terms * terms.transpose();
    heights += offset.dot(normal) * terms;
  }
  const Terms fit = products.ldlt().solve(heights);
  const double outwards = fit[0] + fit[1] < 0 ? -1 : 1;
  return {outwards * fit[0], outwards * fit[1]};
}

}  // namespace neckline::forming
