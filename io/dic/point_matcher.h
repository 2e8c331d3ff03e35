#pragma once

#include "io/dic/geometry.h"

namespace neckline::io {

/// How one stage's rows give a value at each material point.
class Matching {
 public:
  struct Share {
    int row;
    double weight;
  };

  Matching() = default;
  /// Reserves room for this many points.
  explicit Matching(std::size_t points) {
    shares_.reserve(points);
    ends_.reserve(points + 1);
  }

  void add(const Share& share) { shares_.push_back(share); }
  void end_point() { ends_.push_back(shares_.size()); }

  [[nodiscard]] bool found(std::size_t point) const { return ends_[point + 1] > ends_[point]; }
  /// Interpolates `value_in(row)` at the point. NaN for a point that is lost.
  template <class ValueIn>
  [[nodiscard]] double at(std::size_t point, const ValueIn& value_in) const {
    double sum = found(point) ? 0 : NAN;
    for (std::size_t i = ends_[point]; i < ends_[point + 1]; ++i)
      sum += shares_[i].weight * value_in(shares_[i].row);
    return sum;
  }

 private:
  std::vector<Share> shares_;
  std::vector<std::size_t> ends_{0};
};

/// Follows the material points of the first stage through the others: by their id, or by an x and y that never
/// change. Where neither holds, as on a grid that is fixed in space, the displacements tell which piece of the
/// sheet each row shows, and the stage is interpolated.
class PointMatcher {
 public:
  /// `others` are one or two later stages. Points that appear only there are followed too, if their undeformed
  /// positions are known.
  PointMatcher(const Geometry& geometry, const PointTable& first, const std::vector<const PointTable*>& others);

  [[nodiscard]] const std::vector<Vector>& reference() const { return reference_; }
  /// The ids of the reference's points; empty if the points are not followed by their ids.
  [[nodiscard]] std::vector<double> ids() const;
  [[nodiscard]] Matching match(const PointTable& table, const Places& places) const;
  /// Whether `match` has to interpolate this stage, or find its points by their undeformed places.
  [[nodiscard]] bool resamples(const PointTable& table, const Places& places) const {
    return !rows_by_key(table, places);
  }

 private:
  /// An id, or x and y.
  using Key = std::pair<double, double>;

  [[nodiscard]] std::optional<Key> key_of(const PointTable& table, const Places& places, int row) const;
  /// -1 for a point that the table lacks. Nothing if the keys do not lead to the same pieces of sheet.
  [[nodiscard]] std::optional<std::vector<int>> rows_by_key(const PointTable& table, const Places& places) const;
  void require_lasting_ids(const PointTable& table, const Places& places, const std::vector<int>& rows) const;
  [[nodiscard]] Matching resampled(const Places& places) const;
  void keep(std::vector<std::pair<Key, Vector>> points);

  bool has_shifts_, by_id_;
  int first_rows_;
  std::vector<Key> keys_;
  std::vector<Vector> reference_;
  double spacing_ = NAN;
};

}  // namespace neckline::io
