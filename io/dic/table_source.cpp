#include "io/dic/table_source.h"

#include <algorithm>
#include <set>

#include "io/dic/height.h"
#include "io/dic/step_sum.h"
#include "io/dic/strain_choice.h"

namespace neckline::io {
namespace {

PointTable read_valid(const StageTables& tables, int stage) {
  PointTable table = tables.read(stage);
  if (!table.has_places()) throw table.refusal("lacks the columns x and y");
  drop_lost_points(table);
  return table;
}

/// A stage that has strained enough to show what the columns mean. Past the crack, points and columns go missing.
std::pair<int, PointTable> telling_stage(const StageTables& tables, const PointTable& first) {
  for (int stage = tables.telling_stage.value_or(tables.recording.stages * 2 / 3);; stage /= 2) {
    PointTable table = read_valid(tables, stage);
    if (stage <= 1 || (2 * table.rows > first.rows && table.has_shifts() == first.has_shifts() &&
                       table.has_strains() == first.has_strains()))
      return {stage, std::move(table)};
  }
}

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

std::vector<Point> as_points(const std::vector<Vector>& places) {
  std::vector<Point> points;
  points.reserve(places.size());
  for (const auto [x, y, z] : places)
    points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  return points;
}

class TableSource final : public StageSource {
 public:
  TableSource(StageTables tables, const PointTable& first, const PointTable& second, const PointTable& later,
              int later_stage, const Settings& settings)
      : tables_(std::move(tables)),
        geometry_(first, later, settings, tables_.recording),
        tracker_(geometry_, first, {&second, &later}) {
    recording_ = tables_.recording;
    recording_.format = first.system;
    recording_.listed_points = first.rows;
    recording_.simulated = first.simulated;
    recording_.reference = as_points(tracker_.reference());
    recording_.ids = tracker_.ids();
    if (has_steps(settings)) {
      steps_ = std::make_unique<StepSum>([this](int stage) { return read_valid(tables_, stage); },
                                         settings.displacements == kStepsOnGrid, geometry_, tracker_);
      recording_.strain_source = "true strains were computed from the sum of the steps, as --displacements says";
    } else {
      if (tracker_.resamples(later, geometry_.places(later)))
        recording_.assumptions.emplace_back(
            "the rows do not keep to the same points, so they were traced by their undeformed places");
      const StrainChoice choice =
          choose_strains(first, later, recording_.stages == 1, geometry_, tracker_, settings);
      measure_ = choice.exported;
      recording_.strain_source = choice.why;
    }
    recording_.assumptions.push_back(recording_.strain_source);
    if (measure_) {
      require_ordered(later, *measure_);
    } else if (recording_.stages > 1) {
      check_height(later, moved_to(steps_ ? summed(later_stage) : stage_of(later)), settings, recording_);
    }
  }

  [[nodiscard]] Stage read(int index) const override {
    return steps_ ? summed(index) : stage_of(read_valid(tables_, index));
  }

 private:
  [[nodiscard]] Stage summed(int index) const { return {.position = as_points(steps_->places_at(index))}; }

  [[nodiscard]] Places moved_to(const Stage& stage) const {
    Places places{.undeformed = tracker_.reference()};
    for (std::size_t point = 0; point < stage.position.size(); ++point) {
      const auto [x, y, z] = stage.position[point];
      places.deformed.push_back({x, y, z});
      if (is_lost(places.deformed.back())) places.undeformed[point] = places.deformed.back();
    }
    return places;
  }

  [[nodiscard]] Stage stage_of(const PointTable& table) const {
    const Places places = geometry_.places(table);
    const Matching matching = tracker_.match(table, places);
    const std::size_t points = recording_.reference.size();
    Stage stage{.position = std::vector<Point>(points)};
    for (std::size_t point = 0; point < points; ++point) {
      for (int axis = 0; axis < 3; ++axis)
        stage.position[point][axis] =
            static_cast<float>(matching.at(point, [&](int row) { return places.deformed[row][axis]; }));
    }
    lose_points_at_origin(stage.position, recording_.reference);
    if (!measure_) return stage;
    std::vector<Principal> strains(table.rows);
    for (int row = 0; table.has_strains() && row < table.rows; ++row) {
      // Beyond this a value is a system's mark for a lost point, in any unit.
      if (const Principal strain = measure_->of(table, row); std::abs(strain.major) + std::abs(strain.minor) < 1e5)
        strains[row] = strain;
    }
    for (std::size_t point = 0; point < points; ++point) {
      stage.major.push_back(static_cast<float>(matching.at(point, [&](int row) { return strains[row].major; })));
      stage.minor.push_back(static_cast<float>(matching.at(point, [&](int row) { return strains[row].minor; })));
    }
    return stage;
  }

  static void require_ordered(const PointTable& table, const StrainMeasure& measure) {
    std::vector<double> gaps(table.rows);
    for (int row = 0; row < table.rows; ++row)
      gaps[row] = measure.of(table, row).major - measure.of(table, row).minor;
    if (median_of(std::move(gaps)) < -0.01)
      throw table.refusal(
          "its major strain is below its minor strain; are the two swapped, or in different units?");
  }

  StageTables tables_;
  Geometry geometry_;
  PointTracker tracker_;
  std::optional<StrainMeasure> measure_;
  std::unique_ptr<StepSum> steps_;
};

/// Positions that move with the sheet are the sum of its steps already.
std::unique_ptr<StageSource> open_by_positions(StageTables tables, Settings settings) {
  tables.read = [read = tables.read](int stage) {
    PointTable table = read(stage);
    for (const Quantity step : {Quantity::u, Quantity::v, Quantity::w}) table[step] = {};
    return table;
  };
  settings.displacements.reset();
  settings.strain = kFromPositions;
  return open_tables(std::move(tables), settings);
}

}  // namespace

std::unique_ptr<StageSource> open_tables(StageTables tables, const Settings& settings) {
  const PointTable first = read_valid(tables, 0);
  const auto [later_stage, later] = telling_stage(tables, first);
  if (has_steps(settings)) {
    if (settings.strain && settings.strain != kFromPositions)
      throw first.refusal("where displacements are steps, exported strains may be too; leave out --strain");
    if (!first.has_shifts())
      throw first.refusal("has no displacements u and v, which --displacements says are steps");
    if (settings.displacements == kSteps && !rows_stay_put(first, later))
      return open_by_positions(std::move(tables), settings);
  }
  const PointTable second = read_valid(tables, std::min(1, tables.recording.stages - 1));
  try {
    return std::make_unique<TableSource>(tables, first, second, later, later_stage, settings);
  } catch (const SheetAtRest&) {
    if (tables.telling_stage) throw;
    // The cameras may have run for long before the press did.
    tables.telling_stage = tables.recording.stages - 1;
    return open_tables(std::move(tables), settings);
  }
}

}  // namespace neckline::io
