#include "forming/field/material_grid.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <complex>
#include <nanoflann.hpp>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "stats/summary.h"

namespace neckline::forming {
namespace {

constexpr int kLeastPoints = 25;
constexpr double kMostNodes = 4e6;
// Distances in pitches.
constexpr double kReach = 1.5;
constexpr double kWeightSigma = 0.8;
/// Exported strains have been smoothed already, and are only to be interpolated.
constexpr double kValueSigma = 0.33;
constexpr double kFarthestFromPoint = 0.8;
/// Variance of a stencil's points in its narrowest direction: below this they lie nearly on a line.
constexpr double kLeastSpread = 0.1;
/// Regularity is 1 for points on a square lattice, and 0 for scattered points.
constexpr double kLeastRegularity = 0.7;

using Vector = Eigen::Vector3d;
using Cloud = Eigen::Matrix<double, Eigen::Dynamic, 2, Eigen::RowMajor>;
using Tree = nanoflann::KDTreeEigenMatrixAdaptor<Cloud, 2>;

Vector vector_of(const io::Point& point) { return {point[0], point[1], point[2]}; }
std::array<double, 3> array_of(const Vector& vector) { return {vector.x(), vector.y(), vector.z()}; }

using Tap = Stencil::Tap;

void find_grams(std::span<const Stencil> stencils, const std::vector<io::Point>& positions,
                std::span<io::Gram> grams) {
  static StencilKernel* const kernel = stencil_kernel(best_instruction_set());
  kernel(stencils, positions, grams);
}

/// Both of these fill the nodes from `first`, one for each stencil.
void interpolate_strains(std::span<const Stencil> stencils, const io::Stage& stage, int first, StrainField& field) {
  for (int node = first; const Stencil& stencil : stencils) {
    float major = stencil.taps.empty() ? NAN : 0, minor = major;
    for (const Tap& tap : stencil.taps) {
      major += tap.value * stage.major[tap.point];
      minor += tap.value * stage.minor[tap.point];
    }
    field.major[node] = major;
    field.minor[node++] = minor;
  }
}

void derive_strains(std::span<const Stencil> stencils, const std::vector<io::Point>& positions, int first,
                    StrainField& field) {
  // Each step runs over all nodes. Node by node, the divisions, root and logarithms would wait for each other.
  std::vector<io::Gram> grams(stencils.size());
  find_grams(stencils, positions, grams);
  const std::span major = std::span(field.major.values).subspan(first, grams.size()),
                  minor = std::span(field.minor.values).subspan(first, grams.size());
  for (std::size_t i = 0; i < grams.size(); ++i) {
    const auto [larger, smaller] = io::squared_stretches(grams[i], stencils[i].undeformed);
    major[i] = larger;
    minor[i] = smaller;
  }
  for (const std::span<float> values : {major, minor})
    std::ranges::transform(values, values.begin(), io::true_strain);
}

}  // namespace

void StrainField::lose(const Region& nodes) {
  if (nodes.empty()) return;
  for (const int node : nodes) major[node] = minor[node] = NAN;
  Region all;
  std::ranges::set_union(disturbed, nodes, std::back_inserter(all));
  disturbed = std::move(all);
}

Image StrainField::thinning() const {
  Image sum = major;
  add_scaled(sum, minor, 1);
  return sum;
}

MaterialGrid::MaterialGrid(std::vector<io::Point> reference, double finest_pitch, int threads)
    : reference_(std::move(reference)), threads_(threads) {
  if (reference_.size() < kLeastPoints) {
    throw InputError(
        text("the first stage has {} points; a strain field needs {}", reference_.size(), kLeastPoints));
  }
  if (!std::ranges::all_of(reference_, [](const io::Point& point) { return vector_of(point).norm() < 1e12; }))
    throw InputError("a point has no undeformed position");
  fit_plane();
  follow_lattice();
  pitch_ = std::max(spacing_, finest_pitch);
  build_stencils();
}

bool MaterialGrid::fits_points() const {
  constexpr double kOnNode = 0.05;
  return std::ranges::all_of(in_plane_, [&](const std::array<double, 2>& place) {
    return std::hypot(std::remainder(place[0], pitch_), std::remainder(place[1], pitch_)) < kOnNode * pitch_;
  });
}

void MaterialGrid::align_at(Spot spot) {
  const auto [x, y] = std::ranges::min(in_plane_, {}, [&](const std::array<double, 2>& place) {
    return std::hypot(place[0] - pitch_ * spot.x, place[1] - pitch_ * spot.y);
  });
  const Spot shift{std::remainder(x / pitch_, 1), std::remainder(y / pitch_, 1)};
  origin_ = position_of(shift);
  for (std::array<double, 2>& place : in_plane_) place = {place[0] - pitch_ * shift.x, place[1] - pitch_ * shift.y};
  build_stencils();
}

void MaterialGrid::fit_plane() {
  Vector centre = Vector::Zero();
  for (const io::Point& point : reference_) centre += vector_of(point);
  centre /= static_cast<double>(reference_.size());
  Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
  for (const io::Point& point : reference_) {
    scatter += (vector_of(point) - centre) * (vector_of(point) - centre).transpose();
  }
  Vector normal = Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(scatter).eigenvectors().col(0);
  if (normal.z() < 0) normal = -normal;
  const Vector wanted = std::abs(normal.x()) < 0.9 ? Vector::UnitX() : Vector::UnitY();
  origin_ = array_of(centre);
  axis_x_ = array_of((wanted - wanted.dot(normal) * normal).normalized());
  normal_ = array_of(normal);
  project();
}

void MaterialGrid::project() {
  const Vector inside(origin_.data()), axis_x(axis_x_.data()), axis_y = Vector(normal_.data()).cross(axis_x);
  double lowest_x = HUGE_VAL, lowest_y = HUGE_VAL;
  for (const io::Point& point : reference_) {
    lowest_x = std::min(lowest_x, (vector_of(point) - inside).dot(axis_x));
    lowest_y = std::min(lowest_y, (vector_of(point) - inside).dot(axis_y));
  }
  const Vector origin = inside + lowest_x * axis_x + lowest_y * axis_y;
  in_plane_.clear();
  for (const io::Point& point : reference_)
    in_plane_.push_back({(vector_of(point) - origin).dot(axis_x), (vector_of(point) - origin).dot(axis_y)});
  origin_ = array_of(origin);
  axis_y_ = array_of(axis_y);
}

void MaterialGrid::follow_lattice() {
  const Cloud cloud = Eigen::Map<const Cloud>(in_plane_.front().data(), std::ssize(in_plane_), 2);
  const Tree tree(2, std::cref(cloud));
  std::vector<float> distances;
  // On a square lattice, four times the angle to a neighbour is the same for all four neighbours.
  std::complex<double> direction;
  for (const auto& point : in_plane_) {
    std::array<Eigen::Index, 1 + OutlierTest::kNeighbours> found{};
    std::array<double, found.size()> squared{};
    tree.query(point.data(), found.size(), found.data(), squared.data());
    std::array<int, OutlierTest::kNeighbours> neighbours{};
    std::transform(found.begin() + 1, found.end(), neighbours.begin(),
                   [](Eigen::Index index) { return static_cast<int>(index); });
    outlier_test_.add_point(reference_, neighbours);
    // The fourth neighbour, not the nearest, so that a grid with unequal steps gets its larger one.
    distances.push_back(static_cast<float>(std::sqrt(squared[4])));
    for (std::size_t i = 1; i <= 4 && squared[i] > 0; ++i) {
      const std::complex<double> step(cloud(found[i], 0) - point[0], cloud(found[i], 1) - point[1]);
      direction += step * step * step * step / (squared[i] * squared[i]);
    }
  }
  spacing_ = stats::median(std::move(distances));
  if (!(spacing_ > 0)) throw InputError("most points share their undeformed position with others");

  // So a regular export has one point on each node, however the specimen was turned.
  const double angle = std::arg(direction) / 4;
  if (std::abs(direction) < kLeastRegularity * 4 * static_cast<double>(in_plane_.size()) || std::abs(angle) < 1e-4)
    return;
  axis_x_ = array_of(std::cos(angle) * Vector(axis_x_.data()) + std::sin(angle) * Vector(axis_y_.data()));
  project();
}

void MaterialGrid::build_stencils() {
  const Cloud cloud = Eigen::Map<const Cloud>(in_plane_.front().data(), std::ssize(in_plane_), 2);
  const Tree tree(2, std::cref(cloud));
  const double columns = std::round(cloud.col(0).maxCoeff() / pitch_) + 1;
  const double rows = std::round(cloud.col(1).maxCoeff() / pitch_) + 1;
  if (!(columns * rows <= kMostNodes)) {
    throw InputError(text("the points span {:.0f} x {:.0f} point spacings; the limit is {:.0f} grid nodes", columns,
                          rows, kMostNodes));
  }
  width_ = static_cast<int>(columns);
  height_ = static_cast<int>(rows);

  stencils_.resize(static_cast<std::size_t>(width_) * height_);
  ThreadPool(threads_).for_each_by_stretch(height_, [&](int y, int) {
    std::vector<std::pair<Eigen::Index, double>> near;
    std::vector<int> points;
    for (int x = 0; x < width_; ++x) {
      const std::array<double, 2> node{x * pitch_, y * pitch_};
      tree.index->radiusSearch(node.data(), kReach * kReach * pitch_ * pitch_, near, {});
      points.clear();
      for (const auto& [point, squared] : near) points.push_back(static_cast<int>(point));
      std::ranges::sort(points);
      stencils_[y * width_ + x] = fit_stencil(y * width_ + x, points);
    }
  });
}

Stencil MaterialGrid::fit_stencil(int node, const std::vector<int>& points) const {
  if (points.size() < 4) return {};
  const int row = node / width_;
  const auto terms_of = [&](int point) {
    return Vector(1, in_plane_[point][0] / pitch_ - node % width_, in_plane_[point][1] / pitch_ - row);
  };
  const auto weight_of = [](const Vector& terms, double sigma = kWeightSigma) {
    return std::exp(-0.5 * terms.tail<2>().squaredNorm() / (sigma * sigma));
  };
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero(), value_moments = Eigen::Matrix3d::Zero();
  double nearest = kReach;
  for (const int point : points) {
    const Vector terms = terms_of(point);
    moments += weight_of(terms) * terms * terms.transpose();
    value_moments += weight_of(terms, kValueSigma) * terms * terms.transpose();
    nearest = std::min(nearest, terms.tail<2>().norm());
  }
  const Eigen::Vector2d centre = moments.col(0).tail<2>() / moments(0, 0);
  const Eigen::Matrix2d spread = moments.bottomRightCorner<2, 2>() / moments(0, 0) - centre * centre.transpose();
  const double narrowest = spread.trace() / 2 - std::hypot((spread(0, 0) - spread(1, 1)) / 2, spread(0, 1));
  if (nearest > kFarthestFromPoint || narrowest < kLeastSpread) return {};

  const Eigen::Matrix3d inverse = moments.inverse();
  const Vector value_row = value_moments.inverse().row(0);
  Stencil stencil;
  stencil.taps.reserve(points.size());
  for (const int point : points) {
    const Vector terms = terms_of(point);
    const Eigen::Vector3f share = (weight_of(terms) * inverse * terms).cast<float>();
    stencil.taps.push_back(
        {point, static_cast<float>(weight_of(terms, kValueSigma) * value_row.dot(terms)), share[1], share[2]});
  }
  find_grams({&stencil, 1}, reference_, {&stencil.undeformed, 1});
  return stencil;
}

std::array<double, 3> MaterialGrid::position_of(Spot spot) const {
  std::array<double, 3> position{};
  for (int i = 0; i < 3; ++i) position[i] = origin_[i] + pitch_ * (spot.x * axis_x_[i] + spot.y * axis_y_[i]);
  return position;
}

std::array<double, 3> MaterialGrid::offset_of(Spot spot) const {
  std::array<double, 3> offset = position_of(spot);
  for (int i = 0; i < 3; ++i) offset[i] -= origin_[i];
  return offset;
}

double MaterialGrid::dome_height(const io::Stage& stage) const {
  const Vector normal(normal_.data());
  std::vector<float> lift(reference_.size());
  for (std::size_t point = 0; point < lift.size(); ++point) {
    lift[point] =
        static_cast<float>(std::abs((vector_of(stage.position[point]) - vector_of(reference_[point])).dot(normal)));
  }
  return stats::percentile(std::move(lift), 99);
}

StrainField MaterialGrid::strains(const io::Stage& stage) const {
  const bool exported = !stage.major.empty();
  std::vector<char> valid(reference_.size());
  for (std::size_t point = 0; point < valid.size(); ++point) {
    valid[point] = static_cast<char>(!io::is_lost(stage.position[point]) &&
                                     (!exported || std::isfinite(stage.major[point] + stage.minor[point])));
  }
  StrainField field{.major = Image(width_, height_),
                    .minor = Image(width_, height_),
                    .disturbed = {},
                    .valid_points = static_cast<int>(std::ranges::count(valid, 1)),
                    .dome_height = dome_height(stage)};
  field.outliers = outlier_test_.drop(stage.position, spacing_, valid);

  // A lost point makes all its nodes NaN. They are then fitted again to their remaining points.
  io::Stage marked = stage;
  for (std::size_t point = 0; point < valid.size(); ++point) {
    if (valid[point] == 0) (exported ? marked.major[point] : marked.position[point][0]) = NAN;
  }
  const auto evaluate = [&](int first, std::span<const Stencil> stencils) {
    if (exported) {
      interpolate_strains(stencils, marked, first, field);
    } else {
      derive_strains(stencils, marked.position, first, field);
    }
  };
  evaluate(0, stencils_);
  for (int node = 0; node < width_ * height_; ++node) {
    if (!std::isnan(field.major[node])) continue;
    std::vector<int> left;
    for (const Tap& tap : stencils_[node].taps) {
      if (valid[tap.point] != 0) left.push_back(tap.point);
    }
    if (left.size() == stencils_[node].taps.size()) continue;
    field.disturbed.push_back(node);
    evaluate(node, std::array{fit_stencil(node, left)});
  }
  return field;
}

std::array<Image, 3> MaterialGrid::positions(const io::Stage& stage) const {
  std::array images{Image(width_, height_), Image(width_, height_), Image(width_, height_)};
  for (int node = 0; node < width_ * height_; ++node) {
    const std::vector<Tap>& taps = stencils_[node].taps;
    if (taps.empty()) continue;
    const Vector base = vector_of(stage.position[taps.front().point]);
    Vector place = base;
    for (const Tap& tap : taps) place += tap.value * (vector_of(stage.position[tap.point]) - base);
    for (int axis = 0; axis < 3; ++axis) images[axis][node] = static_cast<float>(place[axis]);
  }
  return images;
}

}  // namespace neckline::forming
