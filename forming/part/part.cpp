#include "forming/part/part.h"

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "forming/field/field_sequence.h"
#include "forming/field/specimen_points.h"
#include "forming/field/thresholds.h"
#include "forming/specimen/reference.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_table.h"
#include "io/open_source.h"

namespace neckline::forming {
namespace {

using io::Quantity;

void add_to_path(Part::Point& end, float major, float minor) {
  const float along = std::clamp(
      (major * end.major + minor * end.minor) / std::max(end.major * end.major + end.minor * end.minor, 1e-12F),
      0.0F, 1.0F);
  end.bend = std::fmax(end.bend, std::hypot(major - along * end.major, minor - along * end.minor));
}

/// The strains are those of the same points, at an earlier stage than any so far.
void add_earlier(std::vector<Part::Point>& points, const std::vector<float>& major, const std::vector<float>& minor,
                 const std::function<io::Point(std::size_t)>& position_of) {
  for (std::size_t i = 0; i < major.size(); ++i) {
    if (std::isnan(major[i] + minor[i])) continue;
    if (std::isnan(points[i].major)) {
      points[i] = {points[i].id, major[i], minor[i], position_of(i)};
    } else {
      add_to_path(points[i], major[i], minor[i]);
    }
  }
}

/// Keeps the last row of each id.
void join_histories(std::vector<Part::Point>& rows, const std::vector<double>& moments) {
  std::vector<int> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](int row) { return std::isnan(rows[row].major + moments[row]); });
  std::ranges::stable_sort(order, {}, [&](int row) { return std::pair(rows[row].id, -moments[row]); });
  std::vector<Part::Point> points;
  int end = -1;
  for (const int row : order) {
    if (end >= 0 && rows[row].id == rows[end].id && moments[row] < moments[end]) {
      add_to_path(points.back(), rows[row].major, rows[row].minor);
    } else {
      points.push_back(rows[end = row]);
    }
  }
  rows = std::move(points);
}

Part finished(Part part, const std::string& name) {
  part.without_strain += static_cast<int>(
      std::erase_if(part.points, [](const Part::Point& point) { return std::isnan(point.major); }));
  // A file with only positions, or only the undeformed stage, must not be reported as a safe part.
  constexpr float kLeastStrain = 1e-3F;
  if (std::ranges::none_of(part.points, [](const Part::Point& point) {
        return std::abs(point.major) + std::abs(point.minor) > kLeastStrain;
      }))
    throw InputError(
        text("{}: shows no strain. Give a table of major and minor strain, or all stages of the recording", name));
  return part;
}

}  // namespace

std::string Part::id_of(const Point& point) const {
  return point.id < 0 && !labels.empty() ? labels.at(static_cast<std::size_t>(-point.id - 1))
                                         : text("{}", point.id);
}

Part part_from(io::PointTable table, const io::Settings& settings) {
  if (!table.has_strains()) throw table.refusal("has no major and minor strain");
  const io::StrainMeasure measure = stated_measure(table, settings);
  Part part{.assumptions = {"the strains were read as " + measure.name()}, .simulated = table.simulated};
  std::map<std::string, double> numbers;
  for (const auto& [row, label] : table.labels) {
    const auto [entry, is_new] = numbers.emplace(label, -1.0 - static_cast<double>(part.labels.size()));
    if (is_new) part.labels.push_back(label);
    table[Quantity::id].values[row] = entry->second;
  }
  // Only the system's mark of a failed match counts as lost. In a part, zeros are sheet that has not strained.
  const auto is_lost = [&](int row) {
    return std::ranges::any_of(std::array{Quantity::sigma, Quantity::match},
                               [&](Quantity mark) { return table.has(mark) && table[mark].values[row] < 0; });
  };
  const auto value_of = [&](Quantity quantity, int row, double otherwise) {
    return table.has(quantity) ? table[quantity].values[row] : otherwise;
  };
  part.points.reserve(table.rows);
  for (int row = 0; row < table.rows; ++row) {
    const auto [first, second] = is_lost(row) ? io::Principal() : measure.of(table, row);
    if (std::abs(first) > kMostStrain || std::abs(second) > kMostStrain)
      throw table.refusal("no sheet has this strain. For values in %, write for example --strain true-percent",
                          row);
    const double id = value_of(Quantity::id, row, NAN),
                 major = std::isnan(first + second) ? NAN : std::max(first, second);
    part.points.push_back(
        {std::isnan(id) ? row + 1 : id,
         static_cast<float>(major),
         static_cast<float>(std::min(first, second)),
         {static_cast<float>(value_of(Quantity::x, row, NAN)), static_cast<float>(value_of(Quantity::y, row, NAN)),
          static_cast<float>(value_of(Quantity::z, row, 0))}});
  }
  if (const Quantity moment = table.has(Quantity::time) ? Quantity::time : Quantity::stage;
      table.has(moment) && table.has(Quantity::id))
    join_histories(part.points, table[moment].values);
  return finished(std::move(part), table.file.string());
}

Part part_from(const std::shared_ptr<const io::StageSource>& source) {
  const io::Recording& recording = source->recording();
  Part part{.assumptions = recording.assumptions, .simulated = recording.simulated};
  const auto begin_with = [&](std::size_t count, const std::vector<double>& ids) {
    for (std::size_t i = 0; i < count; ++i)
      part.points.push_back({ids.empty() ? static_cast<double>(i + 1) : ids[i], NAN, NAN});
  };
  if (!source->read(0).major.empty()) {
    begin_with(recording.reference.size(), recording.ids);
    for (int index = recording.stages - 1; index >= 0; --index) {
      const io::Stage stage = source->read(index);
      add_earlier(part.points, stage.major, stage.minor, [&](std::size_t i) { return stage.position[i]; });
    }
    return finished(std::move(part), "the recording");
  }
  // Each stage is needed once only.
  const FieldSequence fields(specimen_points(source), {.window_bytes = 0});
  const MaterialGrid& grid = fields.grid();
  if (!recording.in_pixels && recording.stages > 1)
    check_reference(grid, fields.recording().reference, *fields.measured(0));
  begin_with(static_cast<std::size_t>(grid.width()) * grid.height(), {});
  for (int stage = fields.last(); stage >= 0; --stage) {
    const Fields::Field field = fields.measured(stage);
    add_earlier(part.points, field->major.values, field->minor.values, [&](std::size_t node) {
      const auto [x, y, z] = grid.position_of(field->major.spot(static_cast<int>(node)));
      return io::Point{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    });
  }
  std::erase_if(part.points, [](const Part::Point& node) { return std::isnan(node.major); });
  part.assumptions.emplace_back(
      "the points are the nodes of a grid on the undeformed sheet, and do not have the export's ids");
  return finished(std::move(part), "the recording");
}

Part read_part(const io::Path& path, const io::Settings& settings) {
  io::check(settings);
  if (io::is_text_file(path) && settings.strain != io::kFromPositions) {
    io::PointTable table = io::read_text_table(path, settings, true);
    // If the headings do not name the strain measure, displacements can show it.
    if (!table.has_shifts() || (table.has_principals() && are_of_one_kind(possible_measures(table, settings))))
      return part_from(std::move(table), settings);
  }
  return part_from(io::open_source(path, settings));
}

}  // namespace neckline::forming
