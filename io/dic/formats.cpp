#include "io/dic/formats.h"

#include <utility>

#include "engine/base/text.h"
#include "io/dic/long_table.h"
#include "io/dic/stage_files.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

/// Notes and histories may lie beside it.
std::optional<Path> only_table_of_points(const std::vector<Path>& files, const Settings& settings) {
  std::optional<Path> found;
  try {
    for (const Path& file : files.size() <= kMostStages ? files : std::vector<Path>()) {
      const std::optional<PointTable> head = peek_text_table(file, settings);
      if (head && head->has_places() && !is_history(*head) && std::exchange(found, file)) return std::nullopt;
    }
  } catch (const InputError&) {
    // Reading the files as stages will say what is wrong.
    return std::nullopt;
  }
  return found;
}

}  // namespace

std::optional<PointTable> peek_text_stage(const Path& file, const Settings& settings) {
  try {
    std::optional<PointTable> head = peek_text_table(file, settings);
    if (!head || is_history(*head)) return std::nullopt;
    take_stage_columns(*head);
    return head;
  } catch (const InputError&) {
    // If it was meant as a stage, reading it whole will say what is wrong.
    return std::nullopt;
  }
}

PointTable read_text_stage(const Path& file, const Settings& settings) {
  PointTable table = read_text_table(file, settings);
  if (is_history(table))
    throw table.refusal("is one point's history, and not a stage. For a folder of histories, use `neckline flc`");
  take_stage_columns(table);
  return table;
}

StageTables text_stages(const std::vector<Path>& files, const Settings& settings) {
  if (const std::optional<Path> only = only_table_of_points(files, settings)) {
    if (std::optional<StageTables> stages = long_table_stages(*only, settings)) return *std::move(stages);
  }
  return order_stage_files(files, {[settings](const Path& file) { return peek_text_stage(file, settings); },
                                   [settings](const Path& file) { return read_text_stage(file, settings); }});
}

PointTable pixel_table(const Path& file, const char* system, std::int64_t height, std::int64_t width) {
  PointTable table{.file = file, .system = system};
  if (height < 1 || width < 1 || height > kMostPoints / width)
    throw table.refusal(text("has {} x {} points; the limit is {}", width, height, kMostPoints));
  table.rows = static_cast<int>(height * width);
  table[Quantity::id].present = true;
  table[Quantity::x] = table[Quantity::y] = {.unit = "px", .present = true};
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      table[Quantity::id].values.push_back(static_cast<double>(row * width + column));
      table[Quantity::x].values.push_back(column);
      table[Quantity::y].values.push_back(row);
    }
  }
  return table;
}

}  // namespace neckline::io
