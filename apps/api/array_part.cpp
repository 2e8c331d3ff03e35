#include "apps/api/array_part.h"

#include "apps/api/array_source.h"
#include "apps/api/guard.h"
#include "forming/part/recorded_part.h"
#include "io/part/part_columns.h"
#include "io/part/part_formats.h"

namespace neckline::api {
namespace {

std::span<const neckline_column> columns_of(const neckline_specimen& specimen) {
  return {&given(specimen.columns, "columns"), specimen.column_count};
}

std::size_t points_in(const neckline_specimen& specimen, std::size_t most) {
  if (specimen.stages < 1 || specimen.stages > io::kMostStages)
    throw InputError(text("there must be 1 to {} stages", io::kMostStages));
  if (specimen.height > most || specimen.width > most || specimen.height * specimen.width > most)
    throw InputError(text("{}: there may be {} points at most", &given(specimen.name, "name"), most));
  return specimen.height * specimen.width;
}

/// A column may hold its values once, or for each stage.
const double* values_at(const neckline_column& column, std::size_t points, std::size_t stages, std::size_t stage) {
  if (column.count != points && column.count != points * stages)
    throw InputError(text("\"{}\" must hold one value for each of {} points, once or for each of {} stages",
                          column.heading, points, stages));
  return &given(column.values, "values") + (column.count == points ? 0 : stage * points);
}

/// Null if there is none.
const neckline_column* column_named(const neckline_specimen& specimen, const std::string& heading) {
  const std::span columns = columns_of(specimen);
  const auto found = std::ranges::find_if(
      columns, [&](const neckline_column& column) { return &given(column.heading, "heading") == heading; });
  return found == columns.end() ? nullptr : &*found;
}

void add_mesh(const neckline_specimen& part, const neckline_specimen& nodes, std::size_t stage,
              io::ArrayRows& rows) {
  const std::size_t count = points_in(nodes, io::kMostNodes), elements = part.height * part.width;
  if (nodes.stages != 1 && nodes.stages != part.stages)
    throw InputError("the nodes must be given once, or for each stage");
  io::Mesh& mesh = rows.mesh.emplace(io::Mesh{.nodes = std::vector<io::Point>(count)});
  for (int axis = 0; axis < 3; ++axis) {
    const neckline_column* column = column_named(nodes, {"xyz"[axis]});
    if (column == nullptr) throw InputError("the nodes need the arrays x, y and z");
    const double* values = values_at(*column, count, nodes.stages, stage);
    for (std::size_t node = 0; node < count; ++node) {
      if (!(std::abs(values[node]) < 1e30)) throw InputError(text("node {} has no position", node));
      mesh.nodes[node][axis] = static_cast<float>(values[node]);
    }
  }
  rows.has_other_shape = nodes.stages != part.stages;
  rows.cells.resize(elements);
  for (int corner = 0; corner < 4; ++corner) {
    const neckline_column* column = column_named(part, text("node idx {}", corner + 1));
    if (column == nullptr && corner < 3)
      throw InputError("a part with nodes needs the arrays \"node idx 1\" to \"node idx 3\"");
    const double* values = column != nullptr ? values_at(*column, elements, part.stages, stage) : nullptr;
    for (std::size_t element = 0; element < elements; ++element) {
      const double node =
          corner == 3 && (values == nullptr || values[element] == -1) ? rows.cells[element][2] : values[element];
      if (!(node >= 0 && node < static_cast<double>(count)))
        throw InputError(
            text("element {} has the node {}, but the nodes count from 0 to {}", element, node, count - 1));
      rows.cells[element][corner] = static_cast<int>(node);
    }
  }
}

std::unique_ptr<io::Rows> rows_at(std::span<const neckline_specimen> specimens, std::size_t stage) {
  const neckline_specimen& part = specimens.front();
  const std::size_t points = points_in(part, io::kMostPartRows);
  auto rows = std::make_unique<io::ArrayRows>(part.name, points);
  rows->name = text("stage {}", stage);
  for (const neckline_column& column : columns_of(part)) {
    // The stages are in time order already.
    const std::optional<io::Quantity> quantity = io::read_heading(column.heading).quantity;
    const bool is_channel = quantity == io::Quantity::time || quantity == io::Quantity::travel;
    if (part.stages > 1 && is_channel && column.count == part.stages) continue;
    rows->add(column.heading, [values = values_at(column, points, part.stages, stage)](std::size_t row) {
      return std::isinf(values[row]) ? NAN : values[row];
    });
  }
  if (specimens.size() > 1) add_mesh(part, specimens[1], stage, *rows);
  return rows;
}

/// As for a folder of tables: displacements, or positions without a known strain, make it a DIC recording.
bool is_recording(const neckline_specimen& part, const io::Settings& settings) {
  std::vector<std::string> names;
  bool moves = false, has_places = false;
  for (const neckline_column& column : columns_of(part)) {
    const std::optional<io::Quantity> quantity =
        io::read_heading(names.emplace_back(&given(column.heading, "heading"))).quantity;
    moves = moves || quantity == io::Quantity::u || quantity == io::Quantity::x_deformed;
    has_places = has_places || quantity == io::Quantity::x;
  }
  const std::vector<io::PartHeading> headings = part_headings(names, settings);
  const bool stands_alone =
      settings.strain != io::kFromPositions && names_strains(headings) && states_measure(headings, settings);
  return part.stages > 1 && (moves || (has_places && !stands_alone));
}

}  // namespace

std::unique_ptr<io::PartSource> open_array_part(std::span<const neckline_specimen> specimens,
                                                const io::PartOptions& options, int threads) {
  if (specimens.size() > 2) throw UsageError("this call takes one part, and its nodes");
  io::check(options);
  const neckline_specimen& part = specimens.front();
  const std::string name = &given(part.name, "name");
  points_in(part, io::kMostPartRows);
  if (is_recording(part, options.settings) && specimens.size() == 1)
    return forming::recorded_part(open_arrays(part, options.settings), name, threads);
  std::vector<io::OpenRows> stages;
  stages.reserve(part.stages);
  for (std::size_t stage = 0; stage < part.stages; ++stage)
    stages.emplace_back([specimens, stage] { return rows_at(specimens, stage); });
  std::unique_ptr<io::PartSource> source = io::table_source(std::move(stages), options);
  source->facts.name = name;
  return source;
}

}  // namespace neckline::api
