#pragma once

#include <chrono>
#include <set>

#include "io/dic/point_table.h"
#include "io/settings.h"

namespace neckline::io {

/// Hands out the text files of a folder in the order of their stages, each once its writer is done with it.
class FolderWatch {
 public:
  FolderWatch(Path folder, Settings settings);

  /// A file with neither a table nor an error is the first of a series of tables that are not stages.
  struct File {
    Path path;
    std::optional<PointTable> table;
    std::string error;
  };

  /// Does not wait. With `final`, every file is taken as it is.
  std::optional<File> next(bool final);
  /// The time since a possible stage file last appeared or grew, or else since the start.
  [[nodiscard]] double idle_seconds() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Pending {
    std::string pattern;
    std::uintmax_t size = 0;
    Clock::time_point changed = Clock::now();
    /// Its time or else its number, once its header is there.
    std::optional<double> moment;
    /// The size at which it was last found to be incomplete.
    std::optional<std::uintmax_t> tried;

    [[nodiscard]] bool has_rested() const;
  };

  void look();
  /// Whether a file without a header is named like the stages, or, while there are none, like several others.
  [[nodiscard]] bool is_meant_as_stage(const Path& file, const Pending& pending) const;
  std::optional<File> take_side_table(bool final);
  std::optional<File> take_unreadable(bool final);
  /// The earliest stage, if it is whole or will not change any more.
  std::optional<File> take_stage(bool final);
  File taken(File file);

  Path folder_;
  Settings settings_;
  std::map<Path, Pending> pending_;
  std::set<Path> taken_;
  /// The sizes of the first tables. They are enough to distinguish the stages from other tables.
  std::map<Path, std::uintmax_t> table_bytes_;
  std::set<std::string> table_patterns_, side_patterns_, named_patterns_;
  std::map<std::string, int> files_by_pattern_;
  Clock::time_point last_change_ = Clock::now();
  Path last_stage_;
  std::optional<double> last_moment_;
  int last_rows_ = 0;
};

}  // namespace neckline::io
