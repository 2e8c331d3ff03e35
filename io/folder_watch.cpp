#include "io/folder_watch.h"

#include <algorithm>

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "io/dic/formats.h"
#include "io/dic/stage_files.h"
#include "io/dic/text_table.h"

namespace neckline::io {
namespace {

/// A file that seems cut short is taken as it is once it has not grown for this long, and a later one is there.
constexpr std::chrono::milliseconds kPatience{500};
/// A share of the previous stage's rows. With fewer rows, the writer may have stopped between two lines.
constexpr double kWholeShare = 0.98;
constexpr int kLeastSeries = 3;
constexpr std::size_t kMostWeighed = 200;

std::optional<double> moment_in(const Path& file, const Settings& settings) {
  const std::optional<PointTable> head = peek_text_stage(file, settings);
  if (!head) return std::nullopt;
  const double time_s = time_of_stage(file, *head);
  return std::isnan(time_s) ? head->number.value_or(0) : time_s;
}

bool named_before(const Path& a, const Path& b) { return natural_less(a.string(), b.string()); }

}  // namespace

bool FolderWatch::Pending::has_rested() const { return Clock::now() - changed > kPatience; }

FolderWatch::FolderWatch(Path folder, Settings settings)
    : folder_(std::move(folder)), settings_(std::move(settings)) {}

double FolderWatch::idle_seconds() const {
  return std::chrono::duration<double>(Clock::now() - last_change_).count();
}

void FolderWatch::look() {
  // A header can turn up in a file that has not grown: it was locked, or had its full size from the start.
  const auto gained_header = [&](const Path& file, const Pending& pending) {
    return !pending.moment && is_meant_as_stage(file, pending) && moment_in(file, settings_);
  };
  for (const Path& file : list_folder(folder_, false)) {
    if (taken_.contains(file) || pending_.contains(file) || !is_text_file(file)) continue;
    const Pending& pending = pending_[file] = {.pattern = name_pattern(file)};
    ++files_by_pattern_[pending.pattern];
  }
  bool weighed = false;
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    auto& [file, pending] = *entry;
    std::error_code gone;
    const std::uintmax_t size = std::filesystem::file_size(file, gone);
    if (!gone && (size != pending.size || gained_header(file, pending))) {
      pending = {.pattern = pending.pattern, .size = size, .moment = moment_in(file, settings_)};
      if (pending.moment && (table_patterns_.insert(pending.pattern).second || table_bytes_.contains(file) ||
                             table_bytes_.size() < kMostWeighed)) {
        table_bytes_[file] = size;
        weighed = true;
      }
      if (pending.moment || is_meant_as_stage(file, pending)) last_change_ = pending.changed;
    }
    entry = gone ? pending_.erase(entry) : std::next(entry);
  }
  if (weighed) side_patterns_ = side_patterns(table_bytes_);
}

bool FolderWatch::is_meant_as_stage(const Path& file, const Pending& pending) const {
  if (table_patterns_.empty())
    return files_by_pattern_.at(pending.pattern) >= kLeastSeries && !is_matrix_file(file);
  return table_patterns_.contains(pending.pattern) && !side_patterns_.contains(pending.pattern);
}

FolderWatch::File FolderWatch::taken(File file) {
  taken_.insert(file.path);
  pending_.erase(file.path);
  return file;
}

std::optional<FolderWatch::File> FolderWatch::take_side_table(bool final) {
  for (auto entry = pending_.begin(); entry != pending_.end();) {
    const auto& [path, pending] = *entry++;
    if (!side_patterns_.contains(pending.pattern) || !(final || pending.has_rested())) continue;
    const bool first = named_patterns_.insert(pending.pattern).second;
    File file = taken({.path = path});
    if (first) return file;
  }
  return std::nullopt;
}

std::optional<FolderWatch::File> FolderWatch::take_unreadable(bool final) {
  for (const auto& entry : pending_) {
    const auto& [path, pending] = entry;
    if (pending.moment || !is_meant_as_stage(path, pending)) continue;
    const auto is_later = [&](const auto& other) {
      return other.second.pattern == entry.second.pattern && other.second.size > 0 &&
             named_before(entry.first, other.first);
    };
    if (!final &&
        !(pending.has_rested() && (named_before(path, last_stage_) || std::ranges::any_of(pending_, is_later))))
      continue;
    const auto is_earlier_stage = [&](const auto& other) {
      return other.second.moment && other.second.pattern == entry.second.pattern &&
             named_before(other.first, entry.first);
    };
    if (std::ranges::any_of(pending_, is_earlier_stage)) continue;
    File file{.path = path};
    try {
      file.error = read_text_stage(path, settings_).refusal("got its header too late to be used").what();
    } catch (const InputError& error) {
      file.error = error.what();
    }
    return taken(std::move(file));
  }
  return std::nullopt;
}

std::optional<FolderWatch::File> FolderWatch::take_stage(bool final) {
  std::vector<std::pair<double, const Path*>> ready;
  for (const auto& [path, pending] : pending_) {
    if (pending.moment && !side_patterns_.contains(pending.pattern)) ready.emplace_back(*pending.moment, &path);
  }
  if (ready.empty()) return std::nullopt;
  const auto [moment, path] = std::ranges::min(ready, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : named_before(*a.second, *b.second);
  });
  File file{.path = *path};
  // An earlier stage may be in a file whose header cannot be read yet. For stage 0, the wait has no time limit.
  const auto may_come_first = [&](const auto& other) {
    return !other.second.moment && is_meant_as_stage(other.first, other.second) &&
           named_before(other.first, file.path) && (last_stage_.empty() || !(final || other.second.has_rested()));
  };
  if (std::ranges::any_of(pending_, may_come_first)) return std::nullopt;
  Pending& pending = pending_.at(file.path);
  const bool overtaken = ready.size() > 1, settled = final || (overtaken && pending.has_rested());
  if (!settled && (pending.tried == pending.size || is_locked(file.path))) return std::nullopt;
  pending.tried = pending.size;
  try {
    PointTable table = read_text_stage(file.path, settings_);
    // The first stage has no earlier row count to compare with.
    const bool whole = last_rows_ > 0 && table.rows >= kWholeShare * last_rows_ &&
                       (overtaken || ends_a_line(file.path, pending.size));
    if (!settled && !whole) return std::nullopt;
    if (last_moment_ > moment) throw table.refusal("arrived after a later stage");
    last_stage_ = file.path;
    last_moment_ = moment;
    last_rows_ = table.rows;
    file.table = std::move(table);
  } catch (const InputError& error) {
    if (!settled) return std::nullopt;
    file.error = error.what();
  }
  return taken(std::move(file));
}

std::optional<FolderWatch::File> FolderWatch::next(bool final) {
  for (const bool looked : {false, true}) {
    for (const auto take :
         {&FolderWatch::take_side_table, &FolderWatch::take_unreadable, &FolderWatch::take_stage}) {
      if (std::optional<File> file = (this->*take)(final)) return file;
    }
    if (!looked) look();
  }
  return std::nullopt;
}

}  // namespace neckline::io
