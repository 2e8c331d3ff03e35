#pragma once

#include "io/dic/point_table.h"
#include "io/settings.h"

namespace neckline::forming {

/// The strains of a formed part, from a solver, a grid analysis or DIC.
struct Part {
  struct Point {
    /// The id from the input, or else the point's number from 1. An id that is text is -1 minus its index in
    /// `labels`.
    double id;
    /// True strains at the end.
    float major, minor;
    /// NaN if unknown.
    io::Point position = io::kLostPoint;
    /// How far its strain path is from the straight line to its end. NaN without a history.
    float bend = NAN;
  };

  [[nodiscard]] std::string id_of(const Point& point) const;

  std::vector<Point> points;
  std::vector<std::string> labels, assumptions;
  int without_strain = 0;
  bool simulated = false;
};

/// A table of major and minor strain, or any recording. Throws `InputError`.
Part read_part(const io::Path& path, const io::Settings& settings);
/// With a time or stage column, the rows of one id are that point's history.
Part part_from(io::PointTable table, const io::Settings& settings);
/// Each point as it was last measured, so that one which is lost in a crack still counts.
Part part_from(const std::shared_ptr<const io::StageSource>& source);

}  // namespace neckline::forming
