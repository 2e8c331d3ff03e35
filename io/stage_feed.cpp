#include "io/stage_feed.h"

#include "engine/base/text.h"
#include "io/dic/export_layout.h"
#include "io/dic/formats.h"
#include "io/dic/stage_files.h"
#include "io/dic/table_source.h"
#include "io/open_source.h"

namespace neckline::io {
namespace {

/// Fewer refusals may come from a correlation that fails for a moment, or a sheet that has barely strained.
constexpr int kMostRefusals = 10;

}  // namespace

StageFeed::StageFeed(const Path& folder, const Settings& settings)
    : folder_(folder), settings_(settings), folder_watch_(folder, settings) {}

void StageFeed::admit(FolderWatch::File file) {
  if (!file.table) {
    if (stages_.empty() && !file.error.empty()) early_errors_.emplace(name_pattern(file.path), file.error);
    waiting_.push_back({{.file = file.path, .error = file.error, .left_out = file.error.empty()}});
    return;
  }
  // A later stage must not be mistaken for the undeformed sheet.
  if (const auto lost = early_errors_.find(name_pattern(file.path)); lost != early_errors_.end())
    throw InputError(lost->second);
  const int stage = static_cast<int>(stages_.size());
  stages_.push_back(file.path);
  waiting_.push_back({{.file = file.path, .time_s = time_of_stage(file.path, *file.table)}, stage});
  if (stage > 2) tables_.erase(stage - 1);
  tables_[stage] = *std::move(file.table);
  if (stage + 1 >= next_check_) check_newest();
}

void StageFeed::open(std::optional<int> later_stage) {
  const auto read = [this](int stage) {
    const auto kept = tables_.find(stage);
    return kept != tables_.end() ? kept->second : read_text_stage(stages_.at(stage), settings_);
  };
  std::unique_ptr<StageSource> source = open_tables(
      {.recording = {.stages = static_cast<int>(stages_.size())}, .read = read, .later_stage = later_stage},
      settings_);
  if (!source_) source_ = std::move(source);
  refusals_ = 0;
}

void StageFeed::check_newest() {
  const int stages = static_cast<int>(stages_.size());
  try {
    open(stages - 1);
    next_check_ = stages + 1 + stages / 4;
  } catch (const InputError&) {
    // Refusals do not count while the sheet has not moved, however long the press waits.
    refusals_ = sheet_has_moved(tables_.at(0), tables_.at(stages - 1), settings_) ? refusals_ + 1 : 0;
    if (refusals_ == kMostRefusals) throw;
  }
}

void StageFeed::finish() {
  finished_ = true;
  if (stages_.empty()) {
    // Opening the folder as a stored test gives the best message on why there is no stage.
    const std::string format = open_source(folder_, settings_)->recording().format;
    throw InputError(text("{}: a live test needs one text table per stage, not {}", folder_.string(), format));
  }
  if (!source_ || refusals_ > 0) open(std::nullopt);
}

std::optional<StageFeed::Arrival> StageFeed::next(bool final) {
  while (waiting_.empty() || (waiting_.front().stage >= 0 && (!source_ || refusals_ > 0))) {
    if (std::optional<FolderWatch::File> file = folder_watch_.next(final)) {
      admit(*std::move(file));
    } else if (final && !finished_) {
      finish();
    } else {
      return std::nullopt;
    }
  }
  auto [arrival, stage] = std::move(waiting_.front());
  waiting_.pop_front();
  try {
    if (stage >= 0) arrival.stage = source_->read(stage);
  } catch (const InputError& error) {
    arrival.error = error.what();
  }
  return std::move(arrival);
}

}  // namespace neckline::io
