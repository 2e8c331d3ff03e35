#include "io/files.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <random>

#include "engine/base/error.h"
#include "engine/base/folder_lock.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"

namespace neckline::io {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

bool is_system_litter(const Path& entry) {
  constexpr std::array<std::string_view, 9> kNames{"__macosx",
                                                   "icon\r",
                                                   "thumbs.db",
                                                   "ehthumbs.db",
                                                   "desktop.ini",
                                                   "$recycle.bin",
                                                   "system volume information",
                                                   "lost+found",
                                                   "@eadir"};
  const std::string name = lower_case(entry.filename().string());
  return name.starts_with('.') || name.starts_with("~$") || std::ranges::count(kNames, name) > 0;
}

constexpr const char *kDraftStart = ".neckline-", *kDraftEnding = ".part", *kRunDraftEnding = ".run.part";

void build_then_rename(const Path& target, const std::function<void(const Path&)>& build,
                       const char* ending = kDraftEnding) {
  const Path draft = target.parent_path() / text("{}{:08x}{}", kDraftStart, std::random_device{}(), ending);
  std::error_code ignored;
  try {
    if (target.has_parent_path()) std::filesystem::create_directories(target.parent_path());
    build(draft);
    if (const std::error_code error = move_into_place(draft, target)) {
      require_closed(target);
      throw std::filesystem::filesystem_error("rename", error);
    }
  } catch (const std::filesystem::filesystem_error& error) {
    std::filesystem::remove_all(draft, ignored);
    throw OutputError(text("{}: cannot be written: {}", target.string(), error.code().message()));
  } catch (...) {
    std::filesystem::remove_all(draft, ignored);
    throw;
  }
}

void require_written(bool written, const Path& file) {
  if (!written) throw OutputError(text("{}: cannot be written: {}", file.string(), last_system_error()));
}

void write_unsynced(const Path& draft, const Path& file, const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(draft, std::ios::binary);
  if (stream) write(stream);
  stream.close();
  require_written(!stream.fail(), file);
}

void write_draft(const Path& draft, const Path& file, const std::function<void(std::ostream&)>& write) {
  write_unsynced(draft, file, write);
  require_written(sync_to_disk(draft), file);
}

}  // namespace

bool ends_a_line(const Path& file, std::uintmax_t bytes) {
  const int last = std::ifstream(file, std::ios::binary).seekg(static_cast<std::streamoff>(bytes) - 1).get();
  return last == '\n' || last == '\r';
}

std::ifstream open_to_read(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (stream) return stream;
  const std::string cause = last_system_error();
  throw InputError(text("{}: cannot be read: {}", file.string(),
                        is_locked(file) ? "another program has it open. Close it there, and try again" : cause));
}

void require_closed(const Path& file) {
  if (is_held_open(file))
    throw OutputError(text(
        "{}: is open in another program, such as Excel or a virus scanner, or is read-only. It was left as it is. "
        "Close it there or allow writing, and try again",
        file.string()));
}

std::string read_bytes(const Path& file, std::size_t most_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw InputError(text("{}: cannot be read: {}", file.string(), error.message()));
  std::string bytes(std::min<std::uintmax_t>(size, most_bytes), '\0');
  if (!open_to_read(file).read(bytes.data(), std::ssize(bytes))) {
    throw InputError(text("{}: cannot be read: {}", file.string(), last_system_error()));
  }
  return bytes;
}

void write_atomically(const Path& file, const std::function<void(std::ostream&)>& write) {
  build_then_rename(file, [&](const Path& draft) { write_draft(draft, file, write); });
}

HeldFolder::HeldFolder(const Path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  lock_ = lock_folder(folder);
  remove_abandoned_drafts(folder);
}

void HeldFolder::remove_abandoned_drafts(const Path& folder) const {
  // Only the lock's holder writes a run's temporary files. Other temporary files may belong to a running command.
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(kDraftStart) && name.ends_with(kDraftEnding) &&
        ((lock_ && name.ends_with(kRunDraftEnding)) || entry.last_write_time(ignored) < long_ago))
      std::filesystem::remove_all(entry.path(), ignored);
  }
}

void write_together(const std::vector<std::pair<Path, Writer>>& files, int threads) {
  std::vector<Path> drafts;
  // Each file's renaming waits for all files to be written.
  const std::function<void()> add_draft = [&] {
    if (drafts.size() < files.size()) {
      const auto build = [&](const Path& draft) {
        drafts.push_back(draft);
        add_draft();
      };
      return build_then_rename(files[drafts.size()].first, build, kRunDraftEnding);
    }
    ThreadPool(threads).for_each(static_cast<int>(files.size()), [&](int item, int) {
      write_draft(drafts[item], files[item].first, files[item].second);
    });
    for (const auto& [file, write] : files) require_closed(file);
  };
  add_draft();
}

void write_together(const std::map<Path, std::string>& files) {
  std::vector<std::pair<Path, Writer>> writers;
  writers.reserve(files.size());
  for (const auto& entry : files)
    writers.emplace_back(entry.first, [&](std::ostream& stream) { stream << entry.second; });
  write_together(writers, 1);
}

void write_atomically(const Path& file, std::string_view content) {
  write_atomically(file, [&](std::ostream& stream) { stream << content; });
}

void DraftFolder::add(const Path& name, const std::function<void(std::ostream&)>& write) const {
  write_unsynced(draft_ / name, target_ / name, write);
}

void DraftFolder::add(const Path& name, std::string_view content) const {
  add(name, [&](std::ostream& stream) { stream << content; });
}

void create_folder_atomically(const Path& folder, const std::function<void(const DraftFolder&)>& fill) {
  if (std::filesystem::exists(folder)) throw OutputError(text("{}: exists already", folder.string()));
  build_then_rename(folder, [&](const Path& draft) {
    std::filesystem::create_directory(draft);
    fill({draft, folder});
    // These threads only wait for the disk, which stores many files in the time that it takes for one.
    constexpr int kWaitingThreads = 8;
    const std::vector<Path> files = list_folder(draft, false);
    ThreadPool(kWaitingThreads).for_each(static_cast<int>(files.size()), [&](int item, int) {
      require_written(sync_to_disk(files[item]), folder / files[item].filename());
    });
  });
}

std::vector<Path> list_folder(const Path& folder, bool sorted) {
  std::error_code error;
  std::vector<Path> entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!is_system_litter(entry.path())) entries.push_back(entry.path());
  }
  if (error) throw InputError(text("{}: cannot be read as a folder: {}", folder.string(), error.message()));
  if (sorted)
    std::ranges::sort(entries, [](const Path& a, const Path& b) { return natural_less(a.string(), b.string()); });
  return entries;
}

}  // namespace neckline::io
