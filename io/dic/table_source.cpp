#include "io/dic/table_source.h"

#include "io/dic/export_layout.h"
#include "io/dic/height.h"
#include "io/dic/step_sum.h"

namespace neckline::io {
namespace {

std::vector<Point> as_points(const std::vector<Vector>& places) {
  std::vector<Point> points;
  points.reserve(places.size());
  for (const auto [x, y, z] : places)
    points.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  return points;
}

class TableSource final : public StageSource {
 public:
  TableSource(StageTables tables, ExportLayout layout, const SampleStages& samples, const Settings& settings)
      : tables_(std::move(tables)), layout_(std::move(layout)) {
    recording_ = tables_.recording;
    recording_.format = samples.first.system;
    recording_.listed_points = samples.first.rows;
    recording_.simulated = samples.first.simulated;
    recording_.reference = as_points(layout_.matcher.reference());
    recording_.ids = layout_.matcher.ids();
    if (layout_.adds_steps)
      steps_ = std::make_unique<StepSum>([this](int stage) { return read_valid(tables_, stage); },
                                         settings.displacements == kStepsOnGrid, layout_.geometry, layout_.matcher);
    if (layout_.strains.exported || recording_.stages == 1) return;
    const auto places_at = [&](int stage) {
      return moved_to(stage == samples.later_stage && !steps_ ? stage_of(samples.later) : read(stage));
    };
    check_height(samples.later, samples.later_stage, places_at, settings, recording_);
  }

  [[nodiscard]] Stage read(int index) const override {
    return steps_ ? summed(index) : stage_of(read_valid(tables_, index));
  }

 private:
  [[nodiscard]] Stage summed(int index) const { return {.position = as_points(steps_->places_at(index))}; }

  [[nodiscard]] Places moved_to(const Stage& stage) const {
    Places places{.undeformed = layout_.matcher.reference()};
    for (std::size_t point = 0; point < stage.position.size(); ++point) {
      const auto [x, y, z] = stage.position[point];
      places.deformed.push_back({x, y, z});
      if (is_lost(places.deformed.back())) places.undeformed[point] = places.deformed.back();
    }
    return places;
  }

  [[nodiscard]] Stage stage_of(const PointTable& table) const {
    const Places places = layout_.geometry.places(table);
    const Matching matching = layout_.matcher.match(table, places);
    const std::size_t points = recording_.reference.size();
    Stage stage{.position = std::vector<Point>(points)};
    for (std::size_t point = 0; point < points; ++point) {
      for (int axis = 0; axis < 3; ++axis)
        stage.position[point][axis] =
            static_cast<float>(matching.at(point, [&](int row) { return places.deformed[row][axis]; }));
    }
    lose_points_at_origin(stage.position, recording_.reference);
    const std::optional<StrainMeasure>& measure = layout_.strains.exported;
    if (!measure) return stage;
    std::vector<Principal> strains(table.rows);
    for (int row = 0; table.has_strains() && row < table.rows; ++row) {
      // Beyond this a value is a system's mark for a lost point, in any unit.
      if (const Principal strain = measure->of(table, row); std::abs(strain.major) + std::abs(strain.minor) < 1e5)
        strains[row] = strain;
    }
    for (std::size_t point = 0; point < points; ++point) {
      stage.major.push_back(static_cast<float>(matching.at(point, [&](int row) { return strains[row].major; })));
      stage.minor.push_back(static_cast<float>(matching.at(point, [&](int row) { return strains[row].minor; })));
    }
    return stage;
  }

  StageTables tables_;
  ExportLayout layout_;
  std::unique_ptr<StepSum> steps_;
};

}  // namespace

std::unique_ptr<StageSource> open_tables(StageTables tables, const Settings& settings) {
  const SampleStages samples = sample_stages(tables, settings);
  ExportLayout layout = find_layout(samples, settings, tables.recording);
  return std::make_unique<TableSource>(std::move(tables), std::move(layout), samples, settings);
}

}  // namespace neckline::io
