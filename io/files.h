#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace neckline::io {

using Path = std::filesystem::path;

/// Throws `InputError` with the cause.
std::ifstream open_to_read(const Path& file);

/// Throws `OutputError` if another program keeps the file from being replaced or removed.
void require_closed(const Path& file);

/// The first `most_bytes` of a file, or all of a shorter one.
std::string read_bytes(const Path& file, std::size_t most_bytes);

/// Whether the first `bytes` of a file end with a line break.
bool ends_a_line(const Path& file, std::uintmax_t bytes);

/// Writes beside `file` and renames, so that a failure or a kill leaves what was there. Creates missing folders.
void write_atomically(const Path& file, const std::function<void(std::ostream&)>& write);
void write_atomically(const Path& file, std::string_view content);

/// Keeps other runs from writing their files into a folder, which it creates if need be. It waits for its turn.
class HeldFolder {
 public:
  explicit HeldFolder(const Path& folder);

  /// Removes what a killed run has left in one of its subfolders. The constructor does so for the folder itself.
  void remove_abandoned_drafts(const Path& folder) const;

 private:
  std::shared_ptr<void> lock_;
};

/// For a `HeldFolder`. Writes all files under temporary names before it renames any. So a full disk, or a file that
/// is open in another program, leaves all the earlier files unchanged.
void write_together(const std::map<Path, std::string>& files);
/// The same for files that are too large to keep in memory. They are made side by side.
using Writer = std::function<void(std::ostream&)>;
void write_together(const std::vector<std::pair<Path, Writer>>& files, int threads);

/// A new folder that is still being filled.
class DraftFolder {
 public:
  DraftFolder(Path draft, Path target) : draft_(std::move(draft)), target_(std::move(target)) {}

  /// Several threads may add files at once.
  void add(const Path& name, const std::function<void(std::ostream&)>& write) const;
  void add(const Path& name, std::string_view content) const;

 private:
  Path draft_, target_;
};

/// Lets `fill` fill a folder that gets its name only when it is complete. Refuses a name that is taken.
void create_folder_atomically(const Path& folder, const std::function<void(const DraftFolder&)>& fill);

/// A folder's entries, in natural order if `sorted`, without hidden files and system files.
std::vector<Path> list_folder(const Path& folder, bool sorted = true);

}  // namespace neckline::io
