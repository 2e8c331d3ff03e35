#include "io/dic/geometry.h"

#include <algorithm>

#include "engine/base/text.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_header.h"

namespace neckline::io {
namespace {

constexpr std::size_t kSampledRows = 600;
/// If positions are misread, the sheet drifts by all of its motion. Early on, rounding can cause this share of it.
constexpr double kRoundingShare = 0.25;

/// The median distance between the undeformed positions in `later` and in `first`. Points are paired by id if there
/// is one, and otherwise with the nearest point.
double drift(const PointTable& first, const Places& start, const PointTable& later, const Places& end) {
  const bool by_id = first.has(Quantity::id) && later.has(Quantity::id);
  std::map<double, int> rows_by_id;
  for (int row = 0; by_id && row < first.rows; ++row) {
    if (const double id = first[Quantity::id].values[row]; !std::isnan(id)) rows_by_id[id] = row;
  }
  const Scatter scatter(start.undeformed);
  std::vector<double> by_name, by_nearness;
  for (std::size_t row = 0; row < end.undeformed.size(); row += 1 + end.undeformed.size() / kSampledRows) {
    for (const Scatter::Near& near : scatter.nearest(end.undeformed[row], 1)) by_nearness.push_back(near.distance);
    const double id = by_id ? later[Quantity::id].values[row] : NAN;
    if (!std::isnan(id) && rows_by_id.contains(id))
      by_name.push_back(distance(start.undeformed[rows_by_id[id]], end.undeformed[row]));
  }
  // An id may be only the row's number, so an exact match of position counts too.
  const double nearest = median_of(std::move(by_nearness));
  return by_id && !(nearest < 0.01 * scatter.spacing()) ? median_of(std::move(by_name)) : nearest;
}

/// The share of the rows of `end` that show sheet which `start` does not have.
double share_gained(const Places& start, const Places& end) {
  const Scatter sheet(start.undeformed);
  const double spacing = sheet.spacing();
  double rows = 0, gained = 0;
  for (std::size_t row = 0; row < end.undeformed.size(); row += 1 + end.undeformed.size() / (4 * kSampledRows)) {
    for (const Scatter::Near& near : sheet.nearest(end.undeformed[row], 1)) {
      ++rows;
      gained += near.distance > spacing ? 1 : 0;
    }
  }
  return gained / rows;
}

double misfit(const PointTable& table, const StrainMeasure& measure, const Places& places) {
  std::vector<double> errors;
  for (const auto& [row, strain] : implied_strains(places))
    errors.push_back(std::abs(measure.of(table, row).major - strain.major));
  return median_of(std::move(errors));
}

}  // namespace

Geometry::Geometry(const PointTable& first, const PointTable& later, const Settings& settings, Recording& recording)
    : Geometry(first, settings) {
  if (first[Quantity::x].unit.empty() && !settings.length_unit)
    recording.assumptions.push_back(
        text("the files name no unit of length; they were read as {} (see --length-unit)", unit_));
  recording.in_pixels = is_pixel_unit(unit_) && !settings.mm_per_px;
  if (!is_pixel_unit(unit_) && settings.mm_per_px)
    recording.assumptions.push_back(text("the files are in {}, so mm_per_px was not used", unit_));
  if (!has_shifts_) return;
  if (has_steps(settings)) {
    // Each step starts from the place in its row.
    positions_ = Positions::undeformed;
    return;
  }
  positions_ = positions_shown_by(first, later, settings);
  recording.assumptions.push_back(text("the columns x, y and z are {} positions",
                                       positions_ == Positions::deformed ? "deformed" : "undeformed"));
}

Geometry::Geometry(const PointTable& first, const Settings& settings)
    : unit_(first[Quantity::x].unit), mm_per_px_(settings.mm_per_px.value_or(1)), has_shifts_(first.has_shifts()) {
  if (unit_.empty()) {
    const auto whole = [&](Quantity axis) {
      return std::ranges::none_of(first[axis].values,
                                  [](double value) { return std::abs(value - std::round(value)) > 0; });
    };
    // A system that measures height has been calibrated, and so has VIC-2D where it has columns for that.
    const bool from_a_system = first.system != kPlainTable && first.system != kNumpyArrays;
    const bool calibrated = first.system == "VIC-3D" || (from_a_system && first.has(Quantity::z)) ||
                            (first.system == "VIC-2D" && first.positions == Positions::undeformed);
    const bool pixels = !calibrated && (settings.mm_per_px ||
                                        (whole(Quantity::x) && whole(Quantity::y) && !first.has(Quantity::z)));
    unit_ = settings.length_unit.value_or(pixels ? "px" : "mm");
  }
}

double Geometry::motion_in(const PointTable& table) const {
  const auto [undeformed, deformed] = places(table, Positions::deformed);
  std::vector<double> shifts(table.rows);
  std::ranges::transform(undeformed, deformed, shifts.begin(), distance);
  return median_of(std::move(shifts));
}

double Geometry::slight_motion(const PointTable& first) const {
  return 0.05 * Scatter(places(first, Positions::undeformed).undeformed).spacing();
}

bool Geometry::moves_clearly(const PointTable& first, const PointTable& later) const {
  return motion_in(later) >= slight_motion(first);
}

Positions Geometry::positions_shown_by(const PointTable& first, const PointTable& later,
                                       const Settings& settings) const {
  using enum Positions;
  // The user and the headings only propose a meaning. Where the numbers show one, that decides.
  const Positions said =
      !settings.positions ? first.positions : (*settings.positions == "deformed" ? deformed : undeformed);
  const Positions usual = said != unknown ? said : (first.system == kGom ? deformed : undeformed);
  if (!later.has_shifts()) return usual;
  const Places as_undeformed = places(later, undeformed), as_deformed = places(later, deformed);
  const double motion = motion_in(later);
  if (!(motion > 0)) return usual;

  // If the positions are read correctly, the undeformed sheet is the same in every stage.
  const bool two_stages = first.file != later.file || first.number != later.number;
  const double slight = slight_motion(first);
  const auto holds_still = [&](Positions positions, const Places& end) {
    const Places start = places(first, positions);
    return two_stages && drift(first, start, later, end) < std::fmin(kRoundingShare * motion, slight);
  };
  if (holds_still(deformed, as_deformed)) {
    if (settings.positions != "undeformed") return deformed;
    throw later.refusal("its positions follow its displacements, so they are deformed; leave out --positions");
  }
  // A sheet gains no material. If rows appear, it moves through a grid that is fixed in the image.
  if (constexpr double kLeastGain = 0.03; said == unknown && two_stages) {
    const double gained = share_gained(places(first, undeformed), as_undeformed);
    if (gained > kLeastGain && share_gained(places(first, deformed), as_deformed) < gained / 10) return deformed;
  }
  // The undeformed sheet is also the flatter one. This, or the exported strain, distinguishes a grid that is fixed
  // in space from one that is fixed to the sheet.
  const bool still = holds_still(undeformed, as_undeformed);
  if (said != unknown && (still || settings.positions || !two_stages || motion >= slight)) return said;
  if (later.has(Quantity::w) && !still) {
    const double if_undeformed = Scatter(as_undeformed.undeformed).unevenness(),
                 if_deformed = Scatter(as_deformed.undeformed).unevenness();
    if (if_deformed < 0.3 * if_undeformed) return deformed;
    if (if_undeformed < 0.3 * if_deformed) return undeformed;
  }
  if (later.has_strains()) {
    const std::vector<StrainMeasure> measures = possible_measures(later, settings);
    if (are_of_one_kind(measures) &&
        misfit(later, measures.front(), as_deformed) < 0.15 * misfit(later, measures.front(), as_undeformed))
      return deformed;
  }
  if (still || !two_stages) return still ? undeformed : usual;
  throw later.refusal(
      "its positions neither stay constant nor follow its displacements, so their meaning is unclear. Give "
      "--positions deformed or undeformed");
}

Places Geometry::places(const PointTable& table, Positions positions) const {
  if (!table.has_places()) throw table.refusal("lacks the columns x and y");
  if (has_shifts_ && positions == Positions::undeformed && !table.has_shifts())
    throw table.refusal("lacks the displacement columns that the first stage has");
  const auto factor_of = [&](const PointTable::Column& column) {
    const std::string& unit = column.unit.empty() ? unit_ : column.unit;
    if (is_pixel_unit(unit) != is_pixel_unit(unit_))
      throw table.refusal("mixes lengths in pixels with lengths in other units");
    const std::optional<double> factor = is_pixel_unit(unit) ? mm_per_px_ : millimetres_per(unit);
    if (!factor) throw table.refusal(text("\"{}\" is not a known unit of length", unit));
    return *factor;
  };
  Places result{.undeformed = {}, .deformed = std::vector<Vector>(table.rows)};
  for (int axis = 0; axis < 3; ++axis) {
    const PointTable::Column& place = table.columns[static_cast<int>(Quantity::x) + axis];
    const double factor = place.present ? factor_of(place) : 0;
    for (std::size_t row = 0; row < place.values.size(); ++row)
      result.deformed[row][axis] = factor * place.values[row];
  }
  result.undeformed = result.deformed;
  std::vector<Vector>& moved = positions == Positions::deformed ? result.undeformed : result.deformed;
  for (int axis = 0; axis < 3 && has_shifts_; ++axis) {
    const PointTable::Column& shift = table.columns[static_cast<int>(Quantity::u) + axis];
    const double factor = (shift.present ? factor_of(shift) : 0) * (positions == Positions::deformed ? -1 : 1);
    for (std::size_t row = 0; row < shift.values.size(); ++row) moved[row][axis] += factor * shift.values[row];
  }
  const auto size_of = [](const Vector& place) {
    return std::abs(place[0]) + std::abs(place[1]) + std::abs(place[2]);
  };
  for (int row = 0; row < table.rows; ++row) {
    // The limit also makes sure that the values fit into a float.
    if (!(size_of(result.undeformed[row]) + size_of(result.deformed[row]) < 1e12))
      result.undeformed[row] = result.deformed[row] = {NAN, NAN, NAN};
  }
  return result;
}

std::vector<ImpliedStrain> implied_strains(const Places& places) {
  const Scatter scatter(places.undeformed);
  std::vector<ImpliedStrain> strains;
  for (std::size_t row = 0; row < places.undeformed.size(); row += 1 + places.undeformed.size() / kSampledRows) {
    const std::vector<Scatter::Tap> taps = scatter.fit(places.undeformed[row]);
    const Principal strain = principal_strains(gram_of(taps, places.deformed), gram_of(taps, places.undeformed));
    if (!std::isnan(strain.major)) strains.push_back({static_cast<int>(row), strain});
  }
  return strains;
}

}  // namespace neckline::io
