#include "io/dic/long_table.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "engine/base/text.h"
#include "io/dic/stage_files.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

constexpr int kMostRows = 10'000'000;

/// The rows of each stage, in the order of the stages.
std::map<double, std::vector<int>> rows_by_stage(const PointTable& table, Quantity clock) {
  std::map<double, std::vector<int>> stages;
  for (int row = 0; row < table.rows; ++row) {
    const double moment = table[clock].values[row];
    if (std::isnan(moment)) {
      if (std::isnan(table[Quantity::x].values[row])) continue;
      throw table.refusal("this row does not say to which stage it belongs", row);
    }
    std::vector<int>& rows = stages[moment];
    rows.push_back(row);
    if (stages.size() > kMostStages)
      throw table.refusal(text("more than {} stages, which is the limit", kMostStages), row);
    if (rows.size() > kMostPoints)
      throw table.refusal(text("more than {} rows in one stage, which is the limit", kMostPoints), row);
  }
  return stages;
}

/// Moves the rows of each stage into a table of its own, one column at a time to save memory.
std::vector<PointTable> split(PointTable whole, const std::map<double, std::vector<int>>& rows) {
  std::array<std::vector<double>, kQuantities> values;
  for (int column = 0; column < kQuantities; ++column) values[column].swap(whole.columns[column].values);
  const std::vector<int> lines = std::exchange(whole.lines, {});
  std::vector<PointTable> stages(rows.size(), whole);
  const auto deal = [&](const auto& all, const auto& target_in) {
    for (auto stage = stages.begin(); const auto& [moment, own] : rows) {
      auto& target = target_in(*stage++);
      target.reserve(own.size());
      for (const int row : own) target.push_back(all[row]);
    }
  };
  deal(lines, [](PointTable& stage) -> auto& { return stage.lines; });
  for (int column = 0; column < kQuantities; ++column) {
    if (!whole.columns[column].present) continue;
    deal(std::exchange(values[column], {}),
         [&](PointTable& stage) -> auto& { return stage.columns[column].values; });
  }
  for (auto stage = stages.begin(); const auto& [moment, own] : rows) {
    stage->rows = static_cast<int>(own.size());
    (stage++)->number = moment;
  }
  return stages;
}

/// One value for each stage, or none if a stage lacks it.
std::vector<double> channel_of(const std::vector<PointTable>& stages, Quantity quantity, double factor) {
  std::vector<double> values;
  for (const PointTable& stage : stages) {
    values.push_back(factor * median_of(stage[quantity].values));
    if (std::isnan(values.back())) return {};
  }
  return values;
}

}  // namespace

std::optional<StageTables> long_table_stages(const Path& file, const Settings& settings) {
  const std::optional<PointTable> head = peek_text_table(file, settings);
  if (!head || !head->has_places() || is_history(*head) ||
      !(head->has(Quantity::stage) || head->has(Quantity::time)))
    return std::nullopt;
  PointTable whole = read_text_table(file, settings, kMostRows);
  const auto rows = rows_by_stage(whole, whole.has(Quantity::stage) ? Quantity::stage : Quantity::time);
  if (rows.size() < 2) return std::nullopt;
  const auto stages = std::make_shared<const std::vector<PointTable>>(split(std::move(whole), rows));

  Recording recording{.stages = static_cast<int>(rows.size()),
                      .time_s = channel_of(*stages, Quantity::time, seconds_in(*head)),
                      .travel_mm = channel_of(*stages, Quantity::travel, millimetres_of_travel(*head))};
  if (std::ranges::adjacent_find(recording.time_s, std::greater_equal<>()) != recording.time_s.end()) {
    recording.time_s.clear();
    recording.assumptions.emplace_back("the time does not rise from each stage to the next, so it is not used");
  }
  if (recording.time_s.empty()) recording.numbers = channel_of(*stages, Quantity::stage, 1);
  count_from_start(recording.time_s.empty() ? recording.numbers : recording.time_s);
  return StageTables{recording, [stages](int stage) { return stages->at(stage); }};
}

}  // namespace neckline::io
