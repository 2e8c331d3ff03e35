#include "io/history.h"

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"
#include "io/dic/strain_measure.h"
#include "io/dic/text_table.h"
#include "io/history_faults.h"

namespace neckline::io {

bool is_history_file(const Path& path, const Settings& settings) {
  if (!is_text_file(path)) return false;
  const std::optional<PointTable> head = peek_text_table(path, settings);
  return head && is_history(*head);
}

History read_history(const Path& file, const Settings& settings) {
  const PointTable table = read_text_table(file, settings);
  const bool timed = table.has(Quantity::time);
  if (!is_history(table) || (!timed && !table.has(Quantity::stage)))
    throw table.refusal(
        "has strains, but neither x and y (for a stage) nor a time or stage column (for a history)");
  if (table.rows > kMostStages)
    throw table.refusal(text("more than {} stages, which is the limit", kMostStages), kMostStages);
  const StrainMeasure measure = stated_measure(table, settings);
  const std::vector<double>& clock = table[timed ? Quantity::time : Quantity::stage].values;
  const double clock_factor = timed ? seconds_in(table) : 1;

  std::vector<int> rows(table.rows);
  std::iota(rows.begin(), rows.end(), 0);
  std::erase_if(rows, [&](int row) {
    return std::isnan(clock[row] + measure.of(table, row).major + measure.of(table, row).minor);
  });
  std::ranges::stable_sort(rows, {}, [&](int row) { return clock[row]; });

  History history{.recording = {.format = "strain history"}};
  Recording& recording = history.recording;
  std::vector<double>& moments = timed ? recording.time_s : recording.numbers;
  std::vector<int> taken;
  for (const int row : rows) {
    const auto [major, minor] = measure.of(table, row);
    if (!(std::abs(clock[row]) + std::abs(major) + std::abs(minor) < 1e15))
      throw table.refusal("a value is far too large", row);
    if (!moments.empty() && moments.back() == clock_factor * clock[row]) {
      // A row of zeros alone sorts to the beginning.
      if ((major == history.major.back() && minor == history.minor.back()) || (major == 0 && minor == 0)) continue;
      throw table.refusal("an earlier row has other strains for the same moment; was the time rounded?", row);
    }
    taken.push_back(row);
    moments.push_back(clock_factor * clock[row]);
    history.major.push_back(major);
    history.minor.push_back(minor);
    if (table.has(Quantity::travel))
      recording.travel_mm.push_back(millimetres_of_travel(table) * table[Quantity::travel].values[row]);
  }
  if (moments.empty()) throw table.refusal("holds no strains");
  const std::vector<bool> lost = lost_rows(moments, history);
  for (std::size_t i = 0; i < taken.size(); ++i) {
    if (!lost[i] && history.minor[i] > history.major[i] + 0.01)
      throw table.refusal("major strain is below minor strain; are the two swapped?", taken[i]);
  }
  fill_lost_rows(lost, moments, history);
  if (!std::ranges::all_of(recording.travel_mm, [](double mm) { return std::abs(mm) < 1e15; }))
    recording.travel_mm.clear();
  recording.stages = static_cast<int>(moments.size());
  recording.strain_source = text("the exported strains were used, read as {}", measure.name());
  recording.assumptions.push_back(recording.strain_source);
  if (const auto skipped = table.rows - std::ssize(taken); skipped > 0)
    recording.assumptions.push_back(text("{} rows were left out because they are empty or duplicates", skipped));
  if (const auto count = std::ranges::count(lost, true); count > 0)
    recording.assumptions.push_back(text(
        "the point was treated as lost in {} of the rows, where its strain is zero, frozen or far from its trend",
        count));
  return history;
}

}  // namespace neckline::io
