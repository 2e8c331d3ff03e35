#include "apps/cli/console.h"

#include <algorithm>
#include <atomic>
#include <iostream>

#include "engine/base/terminal.h"
#include "engine/base/text.h"
#include "io/dic/text_cells.h"

namespace neckline::cli {
namespace {

/// The width of the progress text in the terminal's last line.
std::atomic<std::size_t> shown_width = 0;

/// Overwrites the progress text with `line`. It uses blanks, since a Windows console may not know escape codes.
std::string in_place(const std::string& line = "") {
  const std::size_t width = shown_width.exchange(line.size());
  return width == 0 ? line : '\r' + std::string(width, ' ') + '\r' + line;
}

std::string harmless(std::string_view words) {
  std::string result(words);
  std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7f; }, '?');
  return result;
}

std::string duration_text(double seconds) {
  if (seconds < 90) return text("{:.0f} s", seconds);
  return seconds < 5400 ? text("{:.0f} min", seconds / 60) : text("{:.1f} h", seconds / 3600);
}

}  // namespace

void print(std::string_view lines) { std::cout << harmless(lines) << std::flush; }

void complain(std::string_view message) { std::cerr << text("{}neckline: {}\n", in_place(), harmless(message)); }

std::optional<std::string> ask(std::string_view question) {
  print(text("{} ", question));
  const std::optional<std::string> line = read_line();
  if (!line) print("\n");
  return line ? std::optional(std::string(io::trimmed(*line))) : std::nullopt;
}

ProgressLine::ProgressLine(std::string_view job, bool quiet)
    : job_(harmless(job)), quiet_(quiet), terminal_(stderr_is_terminal()) {}

ProgressLine::~ProgressLine() { std::cerr << in_place(); }

void ProgressLine::show(double done, std::string_view detail) {
  const Clock::time_point now = Clock::now();
  if (first_done_ < 0) {
    first_done_ = done;
    started_ = last_shown_ = now;
  }
  if (quiet_ || done <= first_done_ || now - last_shown_ < std::chrono::milliseconds(terminal_ ? 500 : 15'000))
    return;
  const double left = std::chrono::duration<double>(now - started_).count() * (1 - done) / (done - first_done_);
  const std::string line = text("{}: {:.0f} %, about {} left{}{}", job_, 100 * done, duration_text(left),
                                detail.empty() ? "" : "; ", detail);
  std::cerr << (terminal_ ? in_place(line) : line + '\n');
  last_shown_ = now;
}

}  // namespace neckline::cli
