#include "apps/api/array_source.h"

#include <span>

#include "apps/api/guard.h"
#include "io/dic/formats.h"
#include "io/dic/table_source.h"
#include "io/dic/text_header.h"
#include "io/dic/text_table.h"

namespace neckline::api {
namespace {

using io::Quantity;

/// One of the caller's arrays, with the meaning of its heading.
struct NamedColumn {
  Quantity quantity;
  io::Heading heading;
  neckline_column column;

  [[nodiscard]] bool is_channel() const { return quantity == Quantity::time || quantity == Quantity::travel; }
};

std::vector<NamedColumn> named_columns(const neckline_specimen& specimen) {
  std::vector<NamedColumn> named;
  for (const neckline_column& column : std::span(&given(specimen.columns, "columns"), specimen.column_count)) {
    const io::Heading heading = io::read_heading(&given(column.heading, "heading"));
    given(column.values, "values");
    if (!heading.quantity)
      throw InputError(text("\"{}\" is no known heading. Use one such as x, y, z, u, v, w, major, minor or time",
                            column.heading));
    if (std::ranges::count(named, *heading.quantity, &NamedColumn::quantity) > 0)
      throw InputError(text("another array holds the same quantity as \"{}\"", column.heading));
    named.push_back({*heading.quantity, heading, column});
  }
  return named;
}

std::vector<double> channel_values(const NamedColumn& channel, std::size_t stages) {
  if (channel.column.count != stages)
    throw InputError(text("\"{}\" must hold one value for each of {} stages", channel.column.heading, stages));
  io::PointTable table{.file = channel.column.heading};
  table[channel.quantity].unit = channel.heading.unit;
  const bool time = channel.quantity == Quantity::time;
  const double factor = time ? seconds_in(table) : millimetres_of_travel(table);
  std::vector<double> values(channel.column.values, channel.column.values + stages);
  for (double& value : values) value *= factor;
  if (!std::ranges::all_of(values, [](double value) { return std::abs(value) < 1e15; }) ||
      (time && std::ranges::adjacent_find(values, std::greater_equal<>()) != values.end()))
    throw InputError(text("\"{}\" has a value that is missing or out of order", channel.column.heading));
  return values;
}

}  // namespace

std::unique_ptr<io::StageSource> open_arrays(const neckline_specimen& specimen, const io::Settings& settings) {
  if (specimen.stages < 1 || specimen.stages > io::kMostStages)
    throw InputError(text("there must be 1 to {} stages", io::kMostStages));
  const io::PointTable grid =
      io::pixel_table(specimen.name, "arrays in memory", static_cast<std::int64_t>(specimen.height),
                      static_cast<std::int64_t>(specimen.width));
  const auto points = static_cast<std::size_t>(grid.rows);
  io::StageTables tables{.recording = {.stages = static_cast<int>(specimen.stages)}};
  std::vector<NamedColumn> fields;
  for (const NamedColumn& named : named_columns(specimen)) {
    if (named.is_channel()) {
      (named.quantity == Quantity::time ? tables.recording.time_s : tables.recording.travel_mm) =
          channel_values(named, specimen.stages);
    } else if (named.column.count == points || named.column.count == points * specimen.stages) {
      fields.push_back(named);
    } else {
      throw InputError(text("\"{}\" must hold one value for each of {} points, once or for each of {} stages",
                            named.column.heading, points, specimen.stages));
    }
  }
  tables.read = [grid, fields, points](int stage) {
    io::PointTable table = grid;
    table.number = stage;
    for (const auto& [quantity, heading, column] : fields) {
      const double* first = column.values + (column.count == points ? 0 : stage * points);
      table[quantity] = {heading.unit, {first, first + points}, true};
      std::ranges::replace_if(table[quantity].values, [](double value) { return std::isinf(value); }, NAN);
      if (heading.undeformed) table.positions = io::Positions::undeformed;
    }
    return table;
  };
  return open_tables(std::move(tables), settings);
}

}  // namespace neckline::api
