#include "forming/flc/surface.h"

#include <algorithm>

#include "forming/field/thresholds.h"

namespace neckline::forming {
namespace {

bool has_curvature(const SpecimenRecord& record) {
  return std::isfinite(record.curvature.major + record.curvature.minor + record.thickness_mm);
}

/// A fibre half a thickness below the surface is shorter, by half the thickness over the radius.
Limit on_mid_surface(const Limit& outer, const SpecimenRecord& record) {
  const double depth_mm = record.thickness_mm * std::exp(-outer.major - outer.minor) / 2;
  return {.major = outer.major + std::log1p(-depth_mm * record.curvature.major),
          .minor = outer.minor + std::log1p(-depth_mm * record.curvature.minor)};
}

/// The straight part of the path begins after the sheet has wrapped around the punch, so the curvature is constant.
StrainPath mid_surface_path(const SpecimenRecord& record) {
  StrainPath path = record.core_path;
  for (std::size_t stage = 0; stage < path.major.size(); ++stage) {
    const Limit mid = on_mid_surface({.major = path.major[stage], .minor = path.minor[stage]}, record);
    path.major[stage] = mid.major;
    path.minor[stage] = mid.minor;
  }
  return path;
}

/// A punch first stretches the sheet both ways, which moves the whole path to the right. This subtracts that
/// biaxial start, and needs no material model. The start of the outer path holds the bending too, so it is used
/// only if the curvature is not known.
std::optional<Limit> on_flat_sheet(const Limit& outer, const SpecimenRecord& record) {
  Limit limit = outer;
  double start = straight_part(record.core_path, outer.major).biaxial_start;
  if (has_curvature(record) && !std::isnan(start)) {
    limit = on_mid_surface(outer, record);
    start = straight_part(mid_surface_path(record), limit.major).biaxial_start;
  }
  if (std::isnan(start)) return std::nullopt;
  if (!(record.curvature.major < 1 / kFlattestDomeMm)) limit.minor -= std::max(start, 0.0);
  return limit;
}

}  // namespace

std::optional<Limit> on_surface(Surface surface, const Limit& outer, const SpecimenRecord& record) {
  if (surface == Surface::outer) return outer;
  if (surface == Surface::flat) return on_flat_sheet(outer, record);
  return has_curvature(record) ? std::optional(on_mid_surface(outer, record)) : std::nullopt;
}

}  // namespace neckline::forming
