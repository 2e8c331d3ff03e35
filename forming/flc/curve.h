#pragma once

#include <string>
#include <vector>

#include "forming/flc/surface.h"

namespace neckline::forming {

/// The mean limit of one geometry.
struct CurvePoint {
  std::string geometry;
  double major = 0, minor = 0;
  /// Standard deviation between its own specimens; NaN for a single one.
  double major_deviation = NAN;
  /// Half the width of the mean's 95 % confidence interval, by the scatter of the whole curve.
  double confidence = NAN;
  /// The root mean square of the specimens' uncertainties.
  double uncertainty = NAN;
  int specimens = 0;
  /// How many of them cracked without a neck, and count with their last strain.
  int cracked = 0;
  /// Minor over major strain along the straight part of their paths. NaN if that was not recorded.
  double path_ratio = NAN;
};

/// By ascending minor strain.
using Curve = std::vector<CurvePoint>;

/// The means of the specimens that count, and in which `method` found a neck. `reading` picks one of the method's
/// other readings instead. The curve is empty unless each of them has a limit on that surface.
Curve limit_curve(const Records& records, const std::string& method, const std::string& reading = {},
                  Surface surface = Surface::outer);

/// The last strain of a specimen that cracked although `method` found no neck. It is not a necking limit.
std::optional<Limit> fracture_limit(const SpecimenRecord& record, const std::string& method);
/// The same, with its stage.
std::optional<Limit> fracture_limit(const SpecimenResult& result, const std::string& method);
Curve fracture_points(const Records& records, const std::string& method, Surface surface = Surface::outer);

/// The last strain, if the specimen cracked.
std::optional<Limit> strain_at_crack(const SpecimenRecord& record);
/// Its necking limit, or else its fracture limit.
std::optional<Limit> limit_by(const SpecimenRecord& record, const std::string& method);

/// The forming limit curve: necking limits and cracks without a neck together, with the direction of each
/// geometry's strain path.
Curve whole_curve(Curve limits, const Curve& fractures, const Records& records);
Curve whole_curve(const Records& records, const std::string& method);

/// Inserts the point in order. If its geometry has a point already, the two are merged.
void add_point(Curve& curve, CurvePoint point);

/// The curve must not be empty.
const CurvePoint& lowest_point(const Curve& curve);
int specimens_in(const Curve& curve);
/// Null if the curve has none of that geometry, however it is spelt.
const CurvePoint* point_of(const Curve& curve, const std::string& geometry);

/// On the straight lines between the points. NaN beyond them.
double major_at(const Curve& curve, double minor);

/// The same, but constant beyond the ends. The curve must not be empty.
double major_at_or_end(const Curve& curve, double minor);

/// Keeler and Brazier's estimate for a steel, in true strain: constant thinning on the left, and on the right 0.6
/// of the engineering minor strain added to the plane-strain limit.
double keeler_brazier(double thickness_mm, double n, double minor = 0);

}  // namespace neckline::forming
