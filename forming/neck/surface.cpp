#include "forming/neck/surface.h"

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
  // Unlike a strain, a position cannot be taken from one side.
  const auto x = static_cast<int>(std::floor(spot.x)), y = static_cast<int>(std::floor(spot.y));
  const Image& any = positions[0];
  if (std::isnan(any.at(x, y) + any.at(x + 1, y) + any.at(x, y + 1) + any.at(x + 1, y + 1)))
    return Position::Constant(NAN);
  return {sample(positions[0], spot), sample(positions[1], spot), sample(positions[2], spot)};
}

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
  std::vector<Profile> profiles;
  for (int left = count - 1; left >= 0; --left) {
    const int back =
        std::max(left, static_cast<int>((fields.last() - first_stage) * std::pow(left / (count - 1.0), 2)));
    const int stage = fields.last() - back;
    if (stage < first_stage || (!profiles.empty() && stage <= profiles.back().stage)) continue;
    profiles.push_back(profile_of(fields.positions(stage), core, fields.grid().pitch()));
    profiles.back().stage = stage;
  }
  std::erase_if(profiles, [](const Profile& profile) { return std::isnan(profile.depth_mm()); });
  if (profiles.empty() ||
      (profiles.back().curved() ? profiles.back().dome().a < 0 : profiles.back().depth_mm() > 0))
    return profiles;
  for (Profile& profile : profiles)
    std::ranges::transform(profile.height_mm, profile.height_mm.begin(), std::negate<>());
  return profiles;
}

Attitude attitude_at(const FieldSequence& fields, Spot spot, int stage) {
  constexpr double kRadiusMm = 5, kLeastStretch = 1.01;
  const MaterialGrid& grid = fields.grid();
  const Positions positions = fields.positions(stage);
  // Least squares for position = origin + x * tangent + y * other tangent.
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero(), sums = Eigen::Matrix3d::Zero();
  for (const int node : disc(positions[0], spot, kRadiusMm / grid.pitch())) {
    const Spot at = positions[0].spot(node);
    const Position terms(1, (at.x - spot.x) * grid.pitch(), (at.y - spot.y) * grid.pitch());
    moments += terms * terms.transpose();
    sums += Position(positions[0][node], positions[1][node], positions[2][node]) * terms.transpose();
  }
  const Eigen::Matrix3d fit = sums * moments.inverse();
  const Position x = fit.col(1), y = fit.col(2);
  Attitude attitude{
      .tilt_rad = std::acos(std::min(std::abs(x.cross(y).normalized().dot(Position(grid.normal().data()))), 1.0))};
  if (std::max(x.norm(), y.norm()) > kLeastStretch)
    attitude.stretch_angle_rad = std::atan2(2 * x.dot(y), x.squaredNorm() - y.squaredNorm()) / 2;
  return attitude;
}

}  // namespace neckline::forming
