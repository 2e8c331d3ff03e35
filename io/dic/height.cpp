#include "io/dic/height.h"

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

constexpr const char* kFlatRemedy = "If the sheet does stay flat, give --height none";

bool varies(const PointTable::Column& column) {
  const double usual = median_of(column.values);
  return std::ranges::any_of(column.values, [&](double value) { return std::abs(value - usual) > 0; });
}

bool is_length_of_displacement(const PointTable& table) {
  if (!table.has_shifts()) return false;
  std::vector<double> misfits(table.rows);
  for (int row = 0; row < table.rows; ++row)
    misfits[row] = std::abs(std::hypot(table[Quantity::u].values[row], table[Quantity::v].values[row]) /
                                table[Quantity::z].values[row] -
                            1);
  return median_of(std::move(misfits)) < 0.01;
}

/// Whether the column, taken as z in the unit of x and y, makes a smooth surface that is no plane.
bool shapes_a_dome(const PointTable& stage, const std::string& heading, Settings settings) {
  settings.columns["z"] = heading;
  PointTable table;
  try {
    table = read_text_table(stage.file, settings);
  } catch (const InputError&) {
    // The column holds text.
    return false;
  }
  if (!table.has_places() || !table.has(Quantity::z)) return false;
  drop_lost_points(table);
  if (is_length_of_displacement(table)) return false;
  std::vector<Vector> flat, raised;
  for (int row = 0; row < table.rows; ++row) {
    raised.push_back(
        {table[Quantity::x].values[row], table[Quantity::y].values[row], table[Quantity::z].values[row]});
    flat.push_back({raised.back()[0], raised.back()[1], 0});
  }
  const Scatter surface(raised), plan(flat);
  std::vector<double> bumps;
  for (std::size_t row = 0; row < flat.size(); row += 1 + flat.size() / 500) {
    double around = 0;
    const std::vector<Scatter::Near> near = plan.nearest(flat[row], 5);
    for (const Scatter::Near& other : near) around += raised[other.point][2];
    if (!near.empty()) bumps.push_back(std::abs(raised[row][2] - around / static_cast<double>(near.size())));
  }
  const bool smooth = median_of(std::move(bumps)) < 0.1 * surface.unevenness();
  const bool gentle = surface.spacing() < 1.3 * plan.spacing();
  return smooth && gentle && surface.unevenness() > 0.4 * plan.spacing();
}

/// The minor strain at which the points' paths, continued backwards in a straight line, meet zero major strain.
/// NaN if the sheet has hardly strained before that stage.
double start_of_paths(const std::vector<ImpliedStrain>& strains, int stage, const PlacesAt& places_at) {
  constexpr double kLeastGrowth = 0.02;
  // The shortest span that serves, since a longer one may reach back to the origin, where every path begins.
  for (int back = 1 + stage / 8; back < stage; back *= 2) {
    std::map<int, Principal> earlier;
    for (const auto& [row, strain] : implied_strains(places_at(stage - back))) earlier[row] = strain;
    std::vector<double> starts;
    for (const auto& [row, now] : strains) {
      const Principal then = earlier[row];
      const double growth = now.major - then.major, ratio = (now.minor - then.minor) / growth;
      // Only a sheet that thins is in tension.
      if (growth > kLeastGrowth && ratio > -1) starts.push_back(then.minor - then.major * ratio);
    }
    if (2 * starts.size() > strains.size()) return median_of(std::move(starts));
  }
  return NAN;
}

/// Describes the sign of a punch in the strains as seen from above. Empty if there is none.
std::string sign_of_a_punch(const PointTable& later, int stage, const PlacesAt& places_at) {
  const std::vector<ImpliedStrain> strains = implied_strains(places_at(stage));
  std::vector<double> majors, minors;
  for (const auto& [row, strain] : strains) {
    majors.push_back(strain.major);
    minors.push_back(strain.minor);
  }
  // Between grips a sheet gets narrower, or at most keeps its width.
  const double most_widening = 0.01 + 0.05 * median_of(majors);
  if (quantile_of(minors, 0.9) > most_widening) return "is stretched both ways, as over a punch";
  // A narrow strip on a punch gets narrower too, but only after it has come closer to the camera.
  // Displacements at places that are fixed in the image bend the paths in the same way.
  if (start_of_paths(strains, stage, places_at) > most_widening) {
    return "seems to widen before it gets narrower. If x and y are a grid that is fixed in the image, give "
           "--positions deformed. Otherwise a punch moves the sheet towards a single camera";
  }
  // Systems with one camera write displacements, so bare x and y are more likely a stereo export cut short.
  const bool bare = !later.has_shifts() && !later.has(Quantity::z);
  constexpr double kEvenStrain = 0.02;
  return bare && quantile_of(majors, 0.9) - quantile_of(majors, 0.1) > kEvenStrain
             ? "strains unevenly, like a dome that is seen from above"
             : "";
}

}  // namespace

void check_height(const PointTable& later, int stage, const PlacesAt& places_at, const Settings& settings,
                  Recording& recording) {
  if (settings.height) return;
  const bool has_z = varies(later[Quantity::z]), has_w = varies(later[Quantity::w]);
  if (has_z && later.has_shifts() && !later.has(Quantity::w)) {
    throw later.refusal(
        text("has z, u and v, but no displacement in height. Export w too, or name it with --column "
             "\"w=HEADING\". {}",
             kFlatRemedy));
  }
  // Only an undeformed z may be left out, as that of a flat sheet.
  const auto is_raised = [](const Vector& place) { return std::abs(place[2]) > 0; };
  if (has_w && !later.has(Quantity::z) && std::ranges::none_of(places_at(stage).deformed, is_raised))
    throw later.refusal(
        "has deformed x and y, and w, but no height. Export z too, or name it with --column \"z=HEADING\"");
  if (has_z || has_w) return;
  for (const std::string& heading : later.unknown_columns) {
    if (later.has(Quantity::z) || is_pixel_unit(later[Quantity::x].unit) ||
        !shapes_a_dome(later, heading, settings))
      continue;
    throw later.refusal(
        text("has no height, but its column \"{0}\" looks like one. If it is, give --column \"{1}={0}\". {2}",
             heading, later.has_shifts() ? "w" : "z", kFlatRemedy));
  }
  if (const std::string sign = sign_of_a_punch(later, stage, places_at); !sign.empty()) {
    throw later.refusal(
        text("has no height, but the sheet {}. Measure with two cameras and export z too, or name it with --column "
             "\"z=HEADING\". {}",
             sign, kFlatRemedy));
  }
  recording.assumptions.emplace_back("the files give no height, so the sheet was assumed to stay flat");
}

}  // namespace neckline::io
