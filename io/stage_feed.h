#pragma once

#include <deque>
#include <memory>

#include "io/folder_watch.h"

namespace neckline::io {

/// The text stages of a folder that a DIC system is still writing, through the reader of stored tests.
class StageFeed {
 public:
  StageFeed(const Path& folder, const Settings& settings);

  struct Arrival {
    Path file;
    double time_s = NAN;
    Stage stage;
    /// Why the file is of no use; empty if it is.
    std::string error;
    /// It is no stage, and neither are the files that are named like it.
    bool left_out = false;
  };

  /// The next file if one is whole by now, without waiting. Stages are held back while it is in doubt what their
  /// columns mean. With `final`, nothing more will be written, so every file is taken as it is. Throws `InputError`
  /// if the test cannot be followed at all, as when no stage has come by then.
  std::optional<Arrival> next(bool final);

  /// Only once `next` has given a stage.
  [[nodiscard]] const Recording& recording() const { return source_->recording(); }
  [[nodiscard]] double idle_seconds() const { return folder_watch_.idle_seconds(); }

 private:
  struct Waiting {
    Arrival arrival;
    /// -1 for a file that is no stage.
    int stage = -1;
  };

  void admit(FolderWatch::File file);
  /// Reads the stages so far as a stored test. `later_stage`, or a default stage, shows what the columns mean.
  void open(std::optional<int> later_stage);
  /// Early stages have strained too little to show every contradiction, so this is repeated as the test goes on.
  void check_newest();
  void finish();

  Path folder_;
  Settings settings_;
  FolderWatch folder_watch_;
  std::vector<Path> stages_;
  /// The first two and the newest.
  std::map<int, PointTable> tables_;
  std::deque<Waiting> waiting_;
  /// The errors of the files that came before any stage, by their name pattern.
  std::map<std::string, std::string> early_errors_;
  std::unique_ptr<StageSource> source_;
  int next_check_ = 3;
  /// How many stages in a row the reader has refused.
  int refusals_ = 0;
  bool finished_ = false;
};

}  // namespace neckline::io
