#include "io/dic/export_layout.h"

#include <algorithm>
#include <set>

namespace neckline::io {
namespace {

/// Whether most rows of `later` have an x and y that `first` has too.
bool rows_stay_put(const PointTable& first, const PointTable& later) {
  const auto place_in = [](const PointTable& table, int row) {
    return std::pair(table[Quantity::x].values[row], table[Quantity::y].values[row]);
  };
  std::set<std::pair<double, double>> places;
  for (int row = 0; row < first.rows; ++row) {
    if (const auto [x, y] = place_in(first, row); !std::isnan(x + y)) places.emplace(x, y);
  }
  int majority = 0;
  for (int row = 0; row < later.rows; ++row) {
    if (const auto [x, y] = place_in(later, row); !std::isnan(x + y)) majority += places.contains({x, y}) ? 1 : -1;
  }
  return majority > 0;
}

void require_ordered(const PointTable& table, const StrainMeasure& measure) {
  std::vector<double> gaps(table.rows);
  for (int row = 0; row < table.rows; ++row)
    gaps[row] = measure.of(table, row).major - measure.of(table, row).minor;
  if (median_of(std::move(gaps)) < -0.01)
    throw table.refusal("its major strain is below its minor strain; are the two swapped, or in different units?");
}

/// Reads that stage, or an earlier one if it is incomplete. After the crack, points and columns go missing.
std::pair<int, PointTable> whole_stage_from(int stage, const StageTables& tables, const PointTable& first) {
  for (;; stage /= 2) {
    PointTable table = read_valid(tables, stage);
    if (stage <= 1 || (2 * table.rows > first.rows && table.has_shifts() == first.has_shifts() &&
                       table.has_strains() == first.has_strains()))
      return {stage, std::move(table)};
  }
}

}  // namespace

PointTable read_valid(const StageTables& tables, int stage) {
  PointTable table = tables.read(stage);
  if (!table.has_places()) throw table.refusal("lacks the columns x and y");
  drop_lost_points(table);
  return table;
}

bool sheet_has_moved(const PointTable& first, const PointTable& later, const Settings& settings) {
  if (later.has_strains() && std::abs(usual_major(later)) > 0) return true;
  return later.has_shifts() ? Geometry(first, settings).moves_clearly(first, later) : !rows_stay_put(first, later);
}

SampleStages sample_stages(const StageTables& tables, const Settings& settings) {
  const int last = tables.recording.stages - 1;
  PointTable first = read_valid(tables, 0);
  auto [stage, later] = whole_stage_from(tables.later_stage.value_or((last + 1) * 2 / 3), tables, first);
  // The cameras may have run for long before the press did.
  if (!tables.later_stage && !sheet_has_moved(first, later, settings))
    std::tie(stage, later) = whole_stage_from(last, tables, first);
  return {std::move(first), read_valid(tables, std::min(1, last)), std::move(later), stage};
}

ExportLayout find_layout(SampleStages stages, Settings settings, Recording& recording) {
  auto& [first, second, later, later_stage] = stages;
  if (has_steps(settings)) {
    if (settings.strain && settings.strain != kFromPositions)
      throw first.refusal(
          "the displacements are steps, so the exported strains may be steps too; leave out --strain");
    if (!first.has_shifts())
      throw first.refusal("has no displacements u and v, which --displacements says are steps");
  }
  // Positions that move with the sheet are the sum of its steps already.
  if (settings.displacements == kSteps && !rows_stay_put(first, later)) {
    for (const Quantity step : {Quantity::u, Quantity::v, Quantity::w})
      first[step] = second[step] = later[step] = {};
    settings.displacements.reset();
    settings.strain = kFromPositions;
  }
  // If zeros mark lost points, an undeformed stage does not show where the sheet is.
  const bool outline_later = second.zeros_are_lost && !first.zeros_are_lost && stages.later_stage > 1;
  Geometry geometry(outline_later ? second : first, later, settings, recording);
  PointMatcher matcher(geometry, first, {&second, &later});
  StrainChoice strains{.why = "true strains were computed from the sum of the steps, as --displacements says"};
  if (!has_steps(settings)) {
    if (matcher.resamples(later, geometry.places(later)))
      recording.assumptions.emplace_back(
          "the rows do not show the same points in every stage, so the points were traced by their undeformed "
          "positions");
    strains = choose_strains(first, later, recording.stages == 1, geometry, matcher, settings);
  }
  if (strains.exported) require_ordered(later, *strains.exported);
  recording.assumptions.push_back(recording.strain_source = strains.why);
  return {std::move(geometry), std::move(matcher), has_steps(settings), std::move(strains)};
}

}  // namespace neckline::io
