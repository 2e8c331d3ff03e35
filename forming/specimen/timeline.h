#pragma once

#include <string>
#include <vector>

#include "forming/field/crack.h"
#include "forming/specimen/pauses.h"
#include "forming/specimen/travel.h"
#include "io/settings.h"
#include "io/stage_source.h"

namespace neckline::forming {

/// Seconds at each stage, from the export or the frame rate; empty if neither gives them.
std::vector<double> stage_times(const io::Recording& recording, const io::Settings& settings);

/// The measures of a test's progress. Each has one value for every stage before the crack.
struct Timeline {
  /// Empty if unknown.
  std::vector<double> time_s;
  Travel travel;
  /// Whether a source of travel was implausible, so that the windows are not the intended ones.
  bool travel_refused = false;
  /// The stage numbers from the export, or else the stages' indices.
  std::vector<double> numbers;
  /// The core's major strain, made never to fall. It measures progress without time or punch travel.
  std::vector<double> monotone_major;
  std::vector<Pause> pauses;
  /// Time, or else the stage numbers, minus the pauses. Empty if there are no pauses.
  std::vector<double> running_time;

  /// Throws `InputError` if there are too few stages, or the strain is impossible. `dome_height_mm` may be empty.
  void set_clocks(const io::Recording& recording, const io::Settings& settings, const std::vector<double>& major,
                  const std::vector<double>& dome_height_mm, std::vector<std::string>& assumptions);

  /// Time if it is known; else travel, else the stage numbers. In a usual test both are proportional to time. The
  /// axis stands still during a pause.
  [[nodiscard]] const std::vector<double>& time_axis() const;
  /// Whether the step into this stage belongs to a pause, and so has no rate.
  [[nodiscard]] bool rests_before(int stage) const;
  void keep_stages(int count);

  /// The first stage of the last `travel_mm` of punch travel. Without travel, `kWindowMm` stands for the last two
  /// thirds of the neck's strain. `basis` says which was used.
  struct Span {
    int first;
    std::string basis;
  };
  [[nodiscard]] Span final_span(double travel_mm) const;
};

/// Throws `InputError` if there are too few stages for any method.
void require_stages(const Ending& ending);

}  // namespace neckline::forming
