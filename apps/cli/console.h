#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/progress.h"

namespace neckline::cli {

/// To standard output. Control characters, which a file's name or content could use to drive the terminal, become
/// '?'.
void print(std::string_view lines);
/// The same to standard error, as one line after the program's name.
void complain(std::string_view message);
/// At a terminal: the line that the user types, without blanks around it. Nothing once the input has ended.
std::optional<std::string> ask(std::string_view question);

/// Shows how far a job is and how long it will still take, on standard error: in place on a terminal, else as a
/// line now and then. Short jobs show nothing.
class ProgressLine {
 public:
  ProgressLine(std::string_view job, bool quiet);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(double done, std::string_view detail = {});
  [[nodiscard]] Progress callback() {
    return [this](double done) { show(done); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string job_;
  bool quiet_, terminal_;
  /// Where the job stood at the first call: a resumed one does not start at 0.
  double first_done_ = -1;
  Clock::time_point started_, last_shown_;
};

}  // namespace neckline::cli
