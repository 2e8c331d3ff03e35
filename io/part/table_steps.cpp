#include "io/part/table_steps.h"

#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::io {
namespace {

constexpr std::array kStepRoles{PartHeading::Role::operation, PartHeading::Role::frame, PartHeading::Role::time};

/// Abaqus names a frame as in "Increment 4000: Step Time = 1.000".
std::optional<double> number_of_frame(std::string_view cell) {
  if (constexpr std::string_view kStart = "Increment"; cell.starts_with(kStart))
    cell = trimmed(cell.substr(kStart.size(), cell.find(':') - kStart.size()));
  return parse_number(cell);
}

}  // namespace

TableSteps::Step* TableSteps::find(Rows& rows, const PartColumns& columns, int table) {
  // Without ids, no row can be followed from step to step.
  const bool by_rows = columns.has_steps() && (columns.has(PartHeading::Role::id) || rows.mesh);
  bool is_same = std::exchange(last_table_, table) == table;
  for (std::size_t i = 0; i < kStepRoles.size(); ++i) {
    const std::string_view cell = by_rows && columns.has(kStepRoles[i]) ? rows.word(columns[kStepRoles[i]]) : "";
    if (cell == last_cells_[i]) continue;
    last_cells_[i] = cell;
    is_same = false;
  }
  if (is_same) return last_;

  // The corners of a table refer to its own mesh, so its rows are never mixed with those of another table.
  Key key{by_rows && !rows.mesh ? 0.0 : table};
  for (std::size_t i = 0; i < kStepRoles.size(); ++i) {
    if (!by_rows || !columns.has(kStepRoles[i])) continue;
    const std::string& cell = last_cells_[i];
    if (means_missing(cell)) return last_ = nullptr;
    const std::optional<double> number =
        kStepRoles[i] == PartHeading::Role::time ? rows.number(columns[kStepRoles[i]]) : number_of_frame(cell);
    key[i + 1] = number ? *number : names_.index_of(lower_case(cell));
  }
  const auto [entry, is_new] = steps_.try_emplace(key);
  last_ = &entry->second;
  if (!is_new) return last_;
  if (!by_rows) last_->name = rows.name;
  for (std::size_t i = 0; i < kStepRoles.size(); ++i) {
    if (!by_rows || !columns.has(kStepRoles[i])) continue;
    last_->name += text("{}{} {}", last_->name.empty() ? "" : ", ",
                        lower_case(rows.headings[columns[kStepRoles[i]]]), last_cells_[i]);
  }
  if (steps_.size() > kMostStages) throw rows.error(text("more than {} steps, which is the limit", kMostStages));
  return last_;
}

void TableSteps::count(Rows& rows, const PartColumns& columns, int table) {
  if (Step* step = find(rows, columns, table)) ++step->rows;
}

std::vector<std::string> TableSteps::finish() {
  std::vector<std::string> names;
  for (auto& [key, step] : steps_) {
    step.index = static_cast<int>(names.size());
    names.push_back(step.name);
    rows_.push_back(step.rows);
  }
  return names;
}

int TableSteps::step_of(Rows& rows, const PartColumns& columns, int table) {
  const Step* step = find(rows, columns, table);
  if (step != nullptr && step->rows == 0) throw rows.error("the file has changed while it was read");
  return step != nullptr ? step->index : -1;
}

}  // namespace neckline::io
